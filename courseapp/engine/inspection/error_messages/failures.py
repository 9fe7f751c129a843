"""Errors that no change to the calls and results would cure, and what to do about each."""

import re
from dataclasses import dataclass
from functools import cached_property

from courseapp.engine.inspection.error_messages.normalising import letters, unescaped


@dataclass(frozen=True, kw_only=True)
class ServiceFailure:
    id: str
    title: str
    cause: str
    fix: str
    # Any one of these gives it away. An ellipsis stands for a few words.
    phrases: tuple[str, ...]
    # Messages too short to look for inside a longer text.
    alone: tuple[str, ...] = ()
    # Any one of these shows that it is only the wrapping of another error.
    unless: tuple[str, ...] = ()

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        within = (".{0,60}".join(map(letters, phrase.split("…"))) for phrase in self.phrases)
        return re.compile("|".join([*within, *(f"^{letters(whole)}$" for whole in self.alone)]))


# The first that fits is taken, so each comes before any that shares its status or its words.
FAILURES = (
    ServiceFailure(
        id="quota-spent",
        title="The account has run out of credit or quota",
        cause="The provider has stopped serving this account. It may answer 429, as for a rate "
        "limit, but a short wait will not clear it.",
        fix="Stop retrying. Add credit or raise the spending limit, or use another account.",
        phrases=(
            "insufficient_quota",
            "credit balance is too low",
            "enforced_spend_limit_reached",
            "Insufficient Balance",
            "requires more credits",
            "reached your specified API usage limits",
        ),
    ),
    ServiceFailure(
        id="request-too-large",
        title="The request is larger than the provider takes at once",
        cause="This one request is over a limit on bytes, or over the account's whole allowance of "
        "tokens for a minute. Sending it again gets the same answer.",
        fix="Shorten large results and attachments, or lower the output limit. For an allowance of "
        "tokens, a higher tier helps too.",
        phrases=("request too large", "Request exceeds the maximum size", "Entity Too Large"),
    ),
    ServiceFailure(
        id="context-overflow",
        title="The request does not fit the model's context window",
        cause="The history, the tool declarations and the room kept for the reply add up to more "
        "tokens than the model takes. One large result is often the reason.",
        fix="Do not send it again unchanged. Cap the size of results, clear or summarise old ones, "
        "or declare fewer tools. When you trim, keep each call with its result.",
        phrases=(
            "context_length_exceeded",
            "maximum context length is",
            "exceeds the context window",
            "prompt is too long",
            "input token count … exceeds the max",
            "Input is too long for",
            "maximum prompt length is",
            "reduce the length of the messages",
            "exceeds the available context size",
            "exceed_context_size_error",
            "greater than the context length",
            "prompt token count of … exceeds the limit",
            "context window exceeds limit",
            "exceeded model token limit",
            "max_tokens exceed context limit",
            "too large for model with … maximum context",
            "ContextWindowExceeded",
            "ContextWindowOverflow",
        ),
    ),
    ServiceFailure(
        id="rate-limit",
        title="The account is over its rate limit",
        cause="Too many requests or tokens in too short a time. A tool loop gets there quickly, "
        "because every step sends the whole history again.",
        fix="Wait as long as `retry-after` or Gemini's `retryDelay` says, or back off with jitter, "
        "and send the same request again. If it never clears, check the plan's daily quota.",
        phrases=(
            "rate_limit_exceeded",
            "rate_limit_error",
            "Rate limit reached",
            "would exceed … rate limit",
            "exceeded your current quota",
            "RESOURCE_EXHAUSTED",
            "Resource has been exhausted",
            "ThrottlingException",
            "Too many tokens, please wait",
            "Too many requests",
        ),
    ),
    ServiceFailure(
        id="overload",
        title="The provider is overloaded",
        cause="The provider has no capacity just now. This can also arrive inside a stream, after "
        "a 200.",
        fix="Back off with jitter and send the same request again, or fall back to another model. "
        "Discard a half-streamed turn, and run none of its calls.",
        phrases=(
            "overloaded_error",
            "error: Overloaded",
            "message: Overloaded",
            "server is overloaded",
            "model is overloaded",
            "currently overloaded",
            "experiencing high demand",
            "Bedrock is unable to process your request",
            "Service Unavailable",
        ),
        alone=("Overloaded",),
    ),
    ServiceFailure(
        id="credentials",
        title="The provider did not accept the key",
        cause="The key is missing, mistyped, expired or another provider's, so the request was "
        "never read.",
        fix="Check which key and base URL the running process really has.",
        phrases=(
            "Incorrect API key",
            "invalid_api_key",
            "invalid x-api-key",
            "API key not valid",
            "authentication_error",
            "security token included in the request is",
        ),
    ),
    ServiceFailure(
        id="unknown-model",
        title="The provider does not know this model",
        cause="The name is mistyped or retired, or this account, region or server lacks the model.",
        fix="Compare the name with the provider's list of models, and check the base URL.",
        phrases=(
            "model_not_found",
            "The requested model … does not exist",
            "does not exist or you do not have access",
            "not_found_error … message: model",
            "is not found for API version",
            "provided model identifier is invalid",
            "not found, try pulling it first",
        ),
    ),
    ServiceFailure(
        id="attachment",
        title="The model cannot take an attachment",
        cause="A file, image or video in the request is of a kind that this model does not read, "
        "or is at an address that the provider cannot fetch.",
        fix="Send it inline and in a format that the model reads, or send its text.",
        phrases=(
            "file type you uploaded is not supported",
            "Cannot fetch content from the provided URL",
            "doesn't support the … content block that you provided",
            "doesn't support the s3Uri field",
            "Unsupported MIME type",
            "document.source … Field required",
        ),
    ),
    ServiceFailure(
        id="server-error",
        title="The provider had an error of its own",
        cause="Something failed on the provider's side, or in a gateway before it.",
        fix="Back off and send the same request again, a few times at most. If only this request "
        "fails every time, inspect it: some servers answer a bad one with a 500.",
        phrases=(
            "The server had an error",
            "Internal server error",
            "An internal error has occurred",
            "InternalServerException",
            "modelStreamErrorException",
            "encountered an unexpected error during processing",
            "type: server_error",
            "Bad Gateway",
        ),
        unless=("Bad Request", "invalid_request_error", "INVALID_ARGUMENT", "ValidationException"),
    ),
    ServiceFailure(
        id="connection",
        title="The connection failed before the reply was whole",
        cause="The network, a proxy or a timeout cut the request off. The provider may still have "
        "carried it out.",
        fix="Send it again, and run no call from a partial reply. If the provider runs tools that "
        "write, make sure first that a second run is harmless.",
        phrases=(
            "APIConnectionError: Connection error",
            "APITimeoutError",
            "peer closed connection without sending complete",
            "stream disconnected before completion",
        ),
    ),
)


def match_failure(text: str) -> ServiceFailure | None:
    plain = letters(unescaped(text))
    fitting = (failure for failure in FAILURES if failure.pattern.search(plain))
    return next((f for f in fitting if not any(letters(sign) in plain for sign in f.unless)), None)
