"""The arguments of `generate_content` in Google's SDKs, as the body that they become."""

from courseapp.engine.wire.transcript import JSONObject

# The rest of `config` is sent as `generationConfig`.
_SENT_AT_THE_TOP = ("tools", "toolconfig", "systeminstruction", "safetysettings", "cachedcontent")


def is_arguments(value: JSONObject) -> bool:
    has_config = isinstance(value.get("config"), dict)
    return "contents" in value and (has_config or isinstance(value["contents"], str))


def as_body(arguments: JSONObject) -> JSONObject:
    body = {key: value for key, value in arguments.items() if key != "config"}
    if isinstance(text := body["contents"], str):
        body["contents"] = [{"role": "user", "parts": [{"text": text}]}]
    config = arguments.get("config")
    settings = {}
    for key, value in config.items() if isinstance(config, dict) else ():
        if key.replace("_", "").lower() in _SENT_AT_THE_TOP:
            body[key] = value
        else:
            settings[key] = value
    return body | ({"generationConfig": settings} if settings else {})
