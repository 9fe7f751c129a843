terms:
  - id: function-calling
    term: function calling
    also: [tool use, tool calling]
    definition: >
      The exchange in which you describe tools to a model, it asks for one to be run, and your code runs it and
      reports back. The model itself executes nothing.
    see: round-trip#contract
  - id: tool-call
    term: tool call
    also: [function call]
    definition: >
      A model's request that your code run a tool. It holds a name, arguments in JSON, and an id.
    see: round-trip#contract
  - id: tool-use-id
    term: tool-use id
    also: [call id, tool call id]
    definition: >
      The opaque label on a tool call, which its result must quote. Its only purpose is to pair the two.
    see: round-trip#call-id
  - id: tool-result
    term: tool result
    also: [function response]
    definition: >
      What you append to the conversation to report a call's outcome, success or failure, under that call's id.
    see: round-trip#four-messages
  - id: json-schema
    term: JSON Schema
    definition: >
      A standard way to describe the shape of JSON, itself written in JSON. A tool's parameters are declared in it,
      and each provider accepts its own subset.
    see: declaring-tools#pydantic
  - id: context-window
    term: context window
    definition: >
      The most tokens that a model can handle in one request. The declarations, the transcript and the reply all
      have to fit.
    see: round-trip#stateless
  - id: dialect
    term: dialect
    definition: >
      This course's word for one API's spelling of the exchange: OpenAI Chat Completions, OpenAI Responses,
      Anthropic Messages, Gemini generateContent or Bedrock Converse.
    see: declaring-tools#five-wires
  - id: runtime
    term: runtime
    definition: >
      The code around the model, yours or a framework's. It sends requests, checks and executes calls, and keeps
      the transcript.
    see: round-trip#three-jobs
  - id: round-trip
    term: round trip
    definition: >
      A request that brings back a call, the work of running it, and a second request that carries the result.
    see: round-trip#eight-steps
  - id: stateless
    term: stateless
    definition: >
      Keeping nothing from one request to the next. The model knows only what the current request contains.
    see: round-trip#stateless
  - id: transcript
    term: transcript
    also: [message history]
    definition: >
      The list of messages so far, calls and results included. It is the agent's working memory, and is sent
      whole with every request.
    see: round-trip#stateless
  - id: token
    term: token
    definition: >
      The unit in which models read, write and are billed: a short word, or a piece of a longer one. The counts
      in this course are the mock's estimates.
    see: round-trip#stateless
  - id: correlation-id
    term: correlation id
    definition: >
      A label put on a request and copied onto its response, so that the two can be matched however they are
      ordered or delayed.
    see: round-trip#call-id
