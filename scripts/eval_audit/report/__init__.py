"""The report: its types, building it, and loading a saved one."""
