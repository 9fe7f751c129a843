"""Each module measures one row of the table, in its `run`."""
