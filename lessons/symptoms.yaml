# For search. A word of a query also finds the others on its line.
synonyms:
  - tool function
  - model llm ai agent bot assistant
  - parameter argument arg param input
  - result output
  - reply response answer
  - history conversation transcript chat thread session
  - run execute ran invoke fire trigger
  - big large huge massive giant enormous oversized
  - cost expensive price bill pricey costly spend money cheap cheaper
  - forget forgot forgotten amnesia remember
  - empty blank
  - hang hung freeze frozen stall stuck
  - approval approve confirmation confirm signoff consent
  - error exception failure
  - broken broke corrupted corrupt poisoned bricked wedged
  - invent hallucinate fabricate imaginary fake bogus nonexistent
  - twice double duplicate
  - pick choose chose select
  - shorten trim prune shrink
  - chunk fragment delta piece bit
  - assemble join glue stitch merge combine accumulate
  - multiple several many batch
  - shape format structure
  - description docstring describe
  - claude anthropic
  - gpt openai chatgpt
  - restart reboot redeploy deploy killed died
  - debug troubleshoot diagnose
  - reject refuse deny
  - send sent

# What someone who needs a section would type, in their words and not the lesson's.
sections:
  round-trip#under-the-framework:
    - what is function calling, or tool use; an introduction, the basics
    - do I need a framework; what it does under the hood
  round-trip#contract:
    - who executes the function; does the LLM run my code itself
    - the model returned a tool call but nothing happened, my function never runs
    - how does tool calling work
  round-trip#eight-steps:
    - the flow, sequence or lifecycle of a tool call; how many API requests it takes
  round-trip#four-messages:
    - how to send, return or pass the tool's output back to the model; which role it has
    - the format of a result; must it be a string, can I return a dict, JSON or an image
    - call_id versus id on Responses
    - must I send or register the tools on every request
  round-trip#three-jobs:
    - what to do after receiving a call; should the tool raise or throw
  round-trip#by-hand:
    - a minimal example with no framework or SDK, from scratch, in plain Python
    - must I include the assistant message before the result
  round-trip#stateless:
    - the agent forgets, does not remember earlier messages or results; memory
    - why resend the whole conversation history each time
    - save, persist or restore a conversation
  round-trip#call-id:
    - answers mixed up, swapped, crossed or attached to the wrong call
    - match a result to its call; what tool_call_id or tool_use_id is for
    - wrong answer although the tool returned the right data

  declaring-tools#five-wires:
    - define a tool; the format or syntax of a definition for OpenAI, Claude, Gemini or Bedrock
    - the same tools for several providers; input_schema versus parameters
    - Chat Completions versus Responses; migrating, name is missing
  declaring-tools#prompt-text:
    - the model picks, chooses or selects the wrong tool, or confuses similar ones
    - it only chats or talks, and won't call anything
    - the model ignores my tool, never calls it, will not use it and answers from memory
    - write a good description; naming tools and parameters; best practice
    - do definitions count as tokens; how many tools can I have
  declaring-tools#pydantic:
    - generate a schema automatically from a Python function, class or type hints
    - nested objects, $ref, $defs or anyOf rejected; unsupported schema keywords in Gemini
  declaring-tools#strict:
    - guarantee or enforce valid arguments that match the schema
    - the model invents extra fields, omits a required one, or ignores an enum
    - additionalProperties must be false
  declaring-tools#optional-fields:
    - an optional parameter or argument; nullable, null, a default value
    - every property must be listed in required
    - the model fills in values that I never gave
  declaring-tools#strict-limits:
    - is validation still needed with strict; valid shape but wrong or hallucinated values
  declaring-tools#tool-choice:
    - force or make the model always call a specific tool
    - disable, prevent, turn off or stop tool calls for one turn; auto, any, required, none
    - the model makes up an argument rather than asking the user
  declaring-tools#forced-loop:
    - the agent keeps calling the same tool again and again, over and over, repeatedly, forever
    - an infinite or endless loop; stuck, never gives a final answer
  declaring-tools#mcp:
    - MCP versus function calling, the difference; do I need MCP
    - invalid tool name; dots, length, allowed characters; two tools with a duplicate name

  reading-the-reply#find-calls:
    - detect, check or tell whether the response has a tool call; know when the model is done
    - finish_reason is stop although it called a tool; what stop_reason means
    - text and a call in the same response; content is null or empty
    - a blank response from Gemini
    - the model says it will check, and the agent stops early
  reading-the-reply#arguments:
    - parse the arguments; they are a string, not a dict; json.loads
    - malformed or invalid JSON in arguments, JSONDecodeError
  reading-the-reply#helpers:
    - tool_calls is empty in LangChain; invalid_tool_calls; extract calls from an AIMessage
  reading-the-reply#parallel:
    - multiple, two or many tool calls in one response or turn; only the first is handled or executed
    - run tools concurrently, simultaneously, async or sequentially; speed up a slow agent
    - disable parallel calls, limit it to one call or thing at a time; the order of results; one of them fails
  reading-the-reply#streams:
    - streaming tool calls; accumulate, assemble or concatenate chunks and deltas by index
    - partial or empty arguments, a missing id or name, while streaming; SSE
    - show progress or a spinner while a call is written
  reading-the-reply#truncation:
    - arguments truncated, incomplete or ending halfway; unterminated string
    - half of a long call is missing
    - max_tokens reached, finish_reason length
  reading-the-reply#reasoning:
    - extended thinking or a reasoning model with tools; keep, preserve or strip thinking blocks
    - thought signature missing; encrypted reasoning item

  your-runtime#untrusted:
    - security; is it safe to trust or execute arguments; sanitize
    - SQL injection, shell commands, path traversal, SSRF, eval; sandbox
  your-runtime#gates:
    - validate arguments before running; wrong type, bad or missing parameters
    - the model hallucinates, invents or makes up a tool that does not exist
  your-runtime#errors:
    - my tool throws an exception, fails or crashes the agent; error handling
    - tell the model about a failure so that it recovers or corrects itself; is_error
    - an unknown function name; should it see the stack trace
  your-runtime#timeouts:
    - set a timeout or time limit on a tool; it hangs, freezes, is slow or takes too long
    - a long-running or background job; polling; cancel a tool
  your-runtime#authorize:
    - permissions, access control, authentication; restrict what a user can do
    - pass the user id, a secret or credentials to a tool without the model seeing or choosing it
    - the agent shows or leaks another customer's data
  your-runtime#injection:
    - prompt injection; a malicious web page, email or document hijacks the agent
    - the model obeys or follows instructions in tool output; exfiltration, jailbreak
  your-runtime#review:
    - require human approval or confirmation before a dangerous, destructive or risky action
    - ask the user for permission first; approve, deny, reject or edit a call
  your-runtime#handlers:
    - approve automatically below a threshold; conditional approval, only for some calls or large amounts; sign-off
  your-runtime#middleware:
    - pause and resume a LangGraph agent; interrupt, checkpointer
  your-runtime#idempotency:
    - a tool ran or executed twice; the customer was charged or emailed twice; duplicate side effects
    - exactly once; an idempotency key

  the-loop-in-production#whole-loop:
    - write, build or implement my own agent loop; a complete example; ReAct
  the-loop-in-production#budgets:
    - limit or cap the number of steps, iterations, turns or tool calls; maximum
    - stop a runaway agent that loops forever or keeps repeating the same call
    - the agent never stops or finishes
    - recursion limit, max turns; a spending limit
  the-loop-in-production#cost:
    - my agent is expensive, the bill is high; reduce cost, save money, make it cheaper
    - token usage grows, explodes or burns so many tokens; estimate the price
  the-loop-in-production#caching:
    - cache misses, no cache hits, cached tokens are zero; cheaper repeated prompts
  the-loop-in-production#big-results:
    - the tool's output or response is too large, big, long or huge; too much data
    - truncate or paginate a result; thousands of rows
  the-loop-in-production#server-state:
    - avoid resending the history; can the provider store or remember the conversation; stateful
  the-loop-in-production#trimming:
    - shorten, prune, truncate or cut down the history; drop, delete or remove old messages
    - the conversation is too long; a sliding window, the last N messages
    - a 400 after trimming
  the-loop-in-production#crash:
    - the process died or restarted, or the user cancelled or interrupted, in the middle of a call
    - a dangling call with no result; the user sends a message while a tool runs; recover
  the-loop-in-production#retries:
    - should I retry a failed request; exponential backoff
  the-loop-in-production#switching:
    - change model, fail over or fall back; convert or migrate a history from OpenAI to Claude
  the-loop-in-production#logging:
    - debug, trace or monitor an agent in production; observability, audit
  the-loop-in-production#field-guide:
    - a 400 Bad Request; common errors, troubleshooting; the API rejects my messages

  structured-output#native:
    - get JSON or a typed object back in a fixed shape; response_format, JSON mode; together with tools
  structured-output#output-tool:
    - extract data with a tool; structured output versus function calling; final answer tool
  structured-output#frameworks:
    - an extra tool that I never declared, final_result; output_type, with_structured_output
  structured-output#refusals:
    - the model refuses; the parsed object is None or missing; content filter

  under-your-framework#see:
    - see, print, inspect or capture the raw HTTP request that LangChain or another framework sends
  under-your-framework#traffic:
    - compare frameworks; how my docstring and return value are serialised
  under-your-framework#mend:
    - fix or repair a corrupted saved thread or checkpoint; every new message fails, stuck for good
    - one user's conversation is permanently broken

  under-the-api#templates:
    - how the model sees tools internally; special tokens; how it was trained to call
  under-the-api#ids:
    - a local or open model mixes up parallel results
  under-the-api#call-as-text:
    - the call is printed as plain text, raw JSON or XML tags in the content, and is not executed
    - a local or self-hosted model, Llama or Qwen on vLLM or Ollama, does not call tools

  compatible-servers#reasoning:
    - reasoning_content is missing on DeepSeek or Kimi
  compatible-servers#ids:
    - an id is too long, empty or in the wrong format; Mistral
  compatible-servers#settings:
    - works on OpenAI but fails on a compatible endpoint, Ollama, vLLM, Groq or OpenRouter

  mcp-on-the-wire#messages:
    - connect to an MCP server, list and call its tools; convert them for a provider
  mcp-on-the-wire#ids:
    - the JSON-RPC id versus the call id; MCP errors and results
  mcp-on-the-wire#refused:
    - a provider rejects an MCP tool's schema or name

  provider-run-tools#inside:
    - built-in, hosted or server-side tools; web search, code interpreter; do I return a result
  provider-run-tools#remote-mcp:
    - a hosted MCP connector; let the provider call my MCP server
  provider-run-tools#tool-search:
    - too many tools, dozens or hundreds, and it gets worse; load them dynamically, lazily or on demand

  not-your-transcript#which:
    - rate limited, too many requests, quota; overloaded; which errors are worth retrying
  not-your-transcript#sdk-retries:
    - does the client retry automatically; max_retries; duplicate requests
  not-your-transcript#streams:
    - the connection drops, disconnects or breaks mid-stream; the stream ends early
  not-your-transcript#compaction:
    - maximum context length exceeded; the prompt is too long, out of context
    - summarise, summarize or compress the history; count tokens
