# As in the charts and the results' tables, so that one page does not write a number in two ways.
DECIMAL_SEPARATOR = "."
THOUSAND_SEPARATOR = ","
NUMBER_GROUPING = 3
