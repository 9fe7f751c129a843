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
      The list of messages so far, calls and results included. It is the agent's working memory, and the model
      reads all of it on every request.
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
  - id: tool-declaration
    term: tool declaration
    also: [tool definition, function declaration]
    definition: >
      A tool's name, description and parameter schema, sent with a request. It is all that the model knows of the tool.
    see: declaring-tools#five-wires
  - id: strict-mode
    term: strict mode
    definition: >
      A setting on a declaration that makes the provider enforce the schema as the arguments are written. It
      guarantees the shape of a finished call, and nothing about its truth.
    see: declaring-tools#strict
  - id: constrained-decoding
    term: constrained decoding
    definition: >
      Ruling out, as each token is chosen, any that would break a given grammar or schema.
    see: declaring-tools#strict
  - id: tool-choice
    term: tool choice
    definition: >
      The setting that says, for one request, whether the model may call a tool, must call one, must call a named
      one, or must not call at all.
    see: declaring-tools#tool-choice
  - id: mcp
    term: MCP
    also: [Model Context Protocol]
    definition: >
      The Model Context Protocol, by which an application lists and runs the tools of a separate server. The model
      never speaks it.
    see: declaring-tools#mcp
  - id: stop-reason
    term: stop reason
    also: [finish reason]
    definition: >
      The field of a reply that says why the model stopped writing. Use it to judge whether the reply is complete.
    see: reading-the-reply#find-calls
  - id: parallel-tool-calls
    term: parallel tool calls
    also: [parallel calls]
    definition: >
      Several calls in one reply. Each needs a result in the next request, in call order; whether they run at the same
      time is up to you.
    see: reading-the-reply#parallel
  - id: fragment
    term: fragment
    also: [delta]
    definition: >
      A slice of a call's arguments in a stream. It is plain text, and can begin or end anywhere.
    see: reading-the-reply#streams
  - id: truncation
    term: truncation
    definition: >
      A reply being cut off by the output limit or a full context window. A call in it may look valid and must not be run.
    see: reading-the-reply#truncation
  - id: reasoning-state
    term: reasoning state
    also: [thought signature, thinking block]
    definition: >
      The record of a model's reasoning, often signed or encrypted, that comes with its turn and has to be sent back
      unchanged.
    see: reading-the-reply#reasoning
  - id: error-result
    term: error result
    definition: >
      A tool result which says that the call failed or was refused, in words that the model can act on.
    see: your-runtime#errors
  - id: prompt-injection
    term: prompt injection
    definition: >
      Instructions planted in text that a model will read, such as a tool's result, in the hope that it obeys them.
    see: your-runtime#injection
  - id: human-in-the-loop
    term: human in the loop
    definition: >
      A pause between a call and its execution, in which a person accepts, edits, answers or rejects it.
    see: your-runtime#review
  - id: interrupt
    term: interrupt
    definition: >
      LangGraph's way to stop a run and wait for a value from outside. On resume, the interrupted node starts again
      from its first line.
    see: your-runtime#idempotency
  - id: checkpointer
    term: checkpointer
    definition: >
      The store in which LangGraph saves a run's state, so that a paused run can be resumed.
    see: your-runtime#review
  - id: idempotent
    term: idempotent
    also: [idempotency]
    definition: >
      Having the same effect when done twice as when done once, usually by remembering a key for each action.
    see: your-runtime#idempotency
  - id: step-budget
    term: step budget
    definition: >
      The most requests that your loop will make for one task before it stops, whatever the model wants.
    see: the-loop-in-production#budgets
  - id: prompt-caching
    term: prompt caching
    definition: >
      A lower price for the opening part of a request, when it exactly matches one that the provider saw recently.
      Cached tokens still fill the context window.
    see: the-loop-in-production#caching
  - id: server-held-state
    term: server-held state
    also: [previous_response_id, message thread]
    definition: >
      A transcript that the provider stores for you, so that you send only what is new. The model still reads all of it.
    see: the-loop-in-production#server-state
  - id: trimming
    term: trimming
    definition: >
      Removing older parts of a transcript to save money or fit the context window.
    see: the-loop-in-production#trimming
  - id: orphaned-result
    term: orphaned result
    definition: >
      A result whose call is not in the request, usually because a trim removed it or an id was changed.
    see: the-loop-in-production#trimming
  - id: structured-output
    term: structured output
    also: [typed answer]
    definition: >
      A final answer that is JSON of a shape that you chose, asked for natively on the request or through an output tool.
    see: structured-output
  - id: output-tool
    term: output tool
    definition: >
      A tool that is never run, because the arguments of a call to it are the model's typed answer.
    see: structured-output#output-tool
  - id: chat-template
    term: chat template
    definition: >
      The recipe, supplied with an open model, by which a server writes messages and tools out as the one text that the
      model reads.
    see: under-the-api#templates
  - id: compatible-server
    term: compatible server
    also: [OpenAI-compatible]
    definition: >
      A server that speaks one of OpenAI's dialects, with rules and extra fields of its own.
    see: compatible-servers
  - id: provider-run-tool
    term: provider-run tool
    also: [server tool, hosted tool, built-in tool]
    definition: >
      A tool that the provider calls and answers within one request. You echo the record of it, and send no result.
    see: provider-run-tools#inside
  - id: compaction
    term: compaction
    definition: >
      Replacing the older part of a transcript with a summary, so that it fits the context window.
    see: not-your-transcript#compaction
