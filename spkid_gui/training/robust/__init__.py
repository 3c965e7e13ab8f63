"""Making the background model of `robust`. Nothing here runs at enrolment or identification."""
