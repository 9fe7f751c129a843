from django.db import models


class StoredResponse(models.Model):
    """A conversation up to and including one reply, for `previous_response_id` to continue."""

    id = models.CharField(primary_key=True, max_length=32)
    # A request body, as JSON text.
    history = models.TextField()
    size = models.PositiveIntegerField()
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.id
