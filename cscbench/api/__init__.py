"""The commands as Python functions: the only place that joins the packages below."""
