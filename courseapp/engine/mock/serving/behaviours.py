"""The ways the mock can misbehave, chosen by model name."""

from difflib import get_close_matches

# With this many output tokens, `mock-truncated` has room to finish.
AMPLE_TOKENS = 16_000
SMALL_CONTEXT_TOKENS = 1_000

# What a script can ask for. Each is also a model, with `mock-` before its name.
FAILURES = {
    "rate-limited": "A 429 with Retry-After",
    "overloaded": "An overload: 503, or Anthropic’s 529",
    "server-error": "A 500",
    "context-overflow": "A 400, because the context is full",
    "slow-stream": "A slow stream",
    "dropped-stream": "A stream that stops mid-call",
    "stream-error": "An error event in mid-stream",
    "refusal": "The model declines",
}

MODELS = {
    "mock": "Behaves well.",
    "mock-broken-json": "Writes its first call's arguments as invalid JSON, then corrects them.",
    "mock-bad-arguments": "Breaks the schema in its first call, then corrects it.",
    "mock-unknown-tool": "Calls a tool that was never declared, then the right one.",
    "mock-truncated": f"Is cut off in its first call, unless allowed {AMPLE_TOKENS:,} tokens.",
    "mock-loop": "Keeps calling and never answers.",
    "mock-gullible": "Obeys instructions that it finds in a tool result.",
    "mock-reasoning": "Attaches signed reasoning state, which must be echoed unchanged.",
    "mock-rate-limited": "Answers 429 with Retry-After at the start of a turn; a retry succeeds.",
    "mock-overloaded": "Answers 503 (Anthropic: 529) at the start of a turn; a retry succeeds.",
    "mock-server-error": "Answers 500 at the start of a turn; a retry succeeds.",
    "mock-context-overflow": "Answers 400, because the context is full, whatever is sent.",
    "mock-small-context": f"Answers that 400 only above {SMALL_CONTEXT_TOKENS:,} tokens.",
    "mock-slow-stream": "Takes seconds over every reply.",
    "mock-dropped-stream": "Ends a turn's first stream in the middle of a call, with no error.",
    "mock-stream-error": "Ends a turn's first stream with an error event, after the 200.",
    "mock-refusal": "Declines, with a 200 and no call.",
}


def name_warning(model: str | None) -> str:
    """Return a warning, in ASCII, if the name looks like a mock model's but is not one."""
    if not model or model in MODELS or not model[:5].lower().startswith(("mock-", "mock_")):
        return ""
    name = model[:60]
    close = get_close_matches(name.lower(), MODELS, n=1, cutoff=0.7)
    advice = f"Did you mean '{close[0]}'?" if close else "GET /v1/models lists them."
    return f"No mock model is named {name!a}, so it behaved as 'mock'. {advice}"
