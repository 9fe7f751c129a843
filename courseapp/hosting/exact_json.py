"""The JSON format of `dumpdata`, with whole times. Django's own cuts them to milliseconds."""

from datetime import datetime
from typing import Any

from django.core.serializers import json

Deserializer = json.Deserializer


class _Encoder(json.DjangoJSONEncoder):
    def default(self, o: Any) -> Any:
        return o.isoformat() if isinstance(o, datetime) else super().default(o)


class Serializer(json.Serializer):
    def serialize(self, *args: Any, **options: Any) -> Any:
        # ASCII, because `dumpdata` writes in the locale's encoding and `loaddata` reads UTF-8.
        return super().serialize(*args, **options, cls=_Encoder, ensure_ascii=True)
