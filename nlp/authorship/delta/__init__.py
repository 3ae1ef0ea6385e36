"""Attribution by Delta: the nearest known work in the frequencies of the commonest words."""
