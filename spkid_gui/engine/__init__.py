"""What runs behind the window: the core thread, its commands and events, jobs and live input."""
