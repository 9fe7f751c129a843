from django.db import models


class Tally(models.Model):
    """Requests counted against one rate limit, for one visitor, in one window of time."""

    # A keyed hash, so that the table holds no addresses or tokens.
    key = models.CharField(max_length=32, primary_key=True)
    # Seconds since 1970.
    window_ends = models.BigIntegerField()
    requests = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"{self.requests} requests"
