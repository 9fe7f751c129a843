"""Who a request belongs to."""
