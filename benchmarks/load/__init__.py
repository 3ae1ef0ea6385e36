"""Each page on a site with little data and on one with much, and then twenty users at once while a run is going."""
