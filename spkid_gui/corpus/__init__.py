"""Folders of speakers, as enrolment, training and the Lab read them."""
