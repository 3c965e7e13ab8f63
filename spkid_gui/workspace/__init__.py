"""What the window, the command line and Python share: enrolment, guests, groups and conversations."""
