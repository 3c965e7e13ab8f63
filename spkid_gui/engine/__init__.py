"""What runs behind the window, without Qt: the core thread with its live sound, and jobs."""
