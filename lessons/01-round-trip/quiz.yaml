checkpoints:
  - id: contract
    title: Who does what
    questions:
      - id: call-arrives-process-dies
        kind: single
        passage: contract
        prompt: >-
          A reply arrives with a call to `refund_order`. Your process is killed before it reads the reply. What has
          happened to the customer's money?
        options:
          - id: refunded
            text: It was refunded while the reply was being generated
            why: The provider has your tool's declaration and nothing else. What would it have run?
          - id: queued
            text: The refund is queued, and the provider will retry it when you reconnect
            why: The provider's part ended when it sent the reply. It keeps no list of work to be done.
          - id: nothing
            text: Nothing has happened to it
            right: true
            why: A call is a written request. With no runtime to act on it, it has no effect.
          - id: depends
            text: It depends on the stop reason
            why: The stop reason says why the model stopped writing. It reports nothing about your systems.

      - id: what-the-model-can-know
        kind: multiple
        passage: contract
        prompt: >-
          You want the model to know that `get_stock` counts only the Exeter warehouse. Where could you put that so
          that it reaches the model?
        options:
          - id: description
            text: In the tool's description
            right: true
            why: The description is sent with the request, so the model knows before it calls.
          - id: log
            text: In a warning that the tool logs
            why: Your logs are for you. The model reads only what is in the request.
          - id: result
            text: In what the tool returns
            right: true
            why: The result joins the conversation, so the model knows before it answers.
          - id: comment
            text: In a comment inside the function
            why: The function's body never leaves your machine.

  - id: steps
    title: Between the two requests
    questions:
      - id: round-trip-in-order
        kind: order
        passage: eight-steps
        prompt: Put one round trip in order.
        items:
          - id: declare
            text: The question is sent with the declarations
          - id: call
            text: The model writes a name, arguments and an id
            why: The model can only call a tool that it has been told about.
          - id: check
            text: The runtime parses, validates and authorizes
            why: There is nothing to check until a call has arrived.
          - id: run
            text: The tool runs
            why: Once the tool has run, it is too late to refuse.
          - id: resend
            text: The conversation is sent with two more messages
            why: One of those two messages holds what the tool returned.
          - id: answer
            text: The model writes its answer
            why: The model learns the outcome only from a new request.
        hint: Ask of each step what it needs from the one before.
        explanation: There are two HTTP requests, and everything between them happens in your code.

      - id: tool-raises
        kind: single
        passage: three-jobs
        prompt: >-
          The model asks for product `A77`, and `get_stock` raises `KeyError`. You would like the model to notice and
          ask the customer which product they meant. What does the runtime do?
        options:
          - id: error-result
            text: Appends a result saying that there is no such product
            right: true
            why: The conversation is the only channel to the model, and the call still needs its one result.
          - id: propagate
            text: Lets the exception propagate, so that the SDK reports it to the provider
            why: >-
              The HTTP request finished before the tool ran. An exception goes up your stack, and the model is not on
              it.
          - id: user-message
            text: Leaves out the result, and appends a user message explaining that the tool failed
            why: The explanation is readable, but the call is still unanswered, and most providers refuse that.
          - id: resend
            text: Throws the reply away and sends request 1 again
            why: The model would see exactly what it saw before, with no reason to do anything different.

  - id: by-hand
    title: Be the runtime
    questions:
      - id: write-first-result
        kind: write
        passage: by-hand
        scenario: round-trip
        dialect: openai-chat
        request: 2
        missing: results
        prompt: The tool has run. Write what your runtime appends, passing on the output as it is.
        hint: Mark it as a result with {{result}}, and quote the id of the call that it answers in {{result-id}}.
        explanation: >-
          {{result}} marks it as a result, and {{result-id}} says which call it answers. The output goes in
          {{result-content}}, as {{result-type}}.

      - id: result-without-its-call
        kind: single
        passage: by-hand
        prompt: >-
          To save tokens, a colleague sends request 2 with the question and the result, correct id included, and
          leaves out the model's own message. What happens?
        options:
          - id: looked-up
            text: "It works: the provider finds the call by its id"
            why: The id looks like a database key, but these requests are not looked up anywhere.
          - id: calls-again
            text: The model ignores the result and makes the same call again
            why: That assumes that the request reaches the model. The provider checks its structure first.
          - id: vaguer
            text: It works, though the answer is vaguer for lack of the arguments
            why: A missing call is more than missing context. Think about what the result's id now refers to.
          - id: refused
            text: "It is refused: the id matches no call in the request"
            right: true
            why: An id pairs two messages within one request. With the call gone, the result answers nothing.

  - id: two-surprises
    title: The two surprises
    questions:
      - id: four-requests-billed
        kind: number
        passage: stateless
        prompt: >-
          An agent's first request is 800 tokens. It makes three calls, one after another, and then answers. Each call
          with its result adds 300 tokens. How many input tokens are billed in all?
        answer: 5000
        unit: tokens
        mistakes:
          - id: last-only
            value: 1700
            why: >-
              That is the last request alone, and would be the total if the provider remembered the rest. The earlier
              ones were billed too.
          - id: three-requests
            value: 3300
            why: That covers the requests that produced the three calls. One more is needed to get the answer.
          - id: no-carry
            value: 4100
            why: That sends each result once. A result stays in the transcript, and goes again in every later request.
        hint: Count the requests, write down the size of each, then add.
        explanation: >-
          Three calls and an answer take four requests: 800 + 1,100 + 1,400 + 1,700. The API is stateless, so each one
          carries all that came before.

      - id: swapped-results
        kind: match
        passage: call-id
        scenario: swapped-ids
        dialect: openai-chat
        request: 2
        prompt: The provider accepted this request. Which call will the model take each result to answer?
        hint: The model has no idea what is really in the warehouse, or which tool finished first.
        explanation: >-
          This provider pairs by id. Each call has one result, so nothing is refused, and the model faithfully reports one
          product's stock as another's.

predictions:
  - id: predict-first-reply
    prompt: You declare a tool, `get_stock`, and send "Is A7 in stock?" What does the reply hold?
    options:
      - id: answer
        text: The answer, since the provider has run `get_stock`
        why: The provider has your tool's declaration, and none of its code.
        shows: units in stock
      - id: call
        text: The tool's name, its arguments and an id
        right: true
        why: The model can only ask. Running the tool is up to you.
        shows: 'get_stock.*A7'
      - id: call-and-result
        text: The call, followed by what the tool returned
        why: A framework shows you both, because it ran the tool between two requests.
        shows: '"units'

  - id: predict-forged-call
    prompt: >-
      You skip request 1, and write all three messages yourself: a question about B2, a call with the id `made_up`, and
      a result of 7 units. What comes back?
    options:
      - id: refused
        text: A 400, since the provider never issued that id
        why: It keeps no list of ids. An id has only to match within the request.
        shows: HTTP 400
      - id: calls
        text: A new call, since the model never made that one
        why: The model has no memory with which to notice.
        shows: get_stock
      - id: answers
        text: An answer, saying that B2 has 7 units
        right: true
        why: A request is judged by what is in it. Only a reasoning model's signed turns, in lesson 3, are harder to forge.
        shows: B2 has 7

  - id: predict-twenty-requests
    prompt: Ten requests come to 32,500 tokens. What do twenty come to?
    options:
      - id: added
        text: 37,500
        why: That pays for each new step once. Every later request sends it again.
        shows: '20 requests: 37,500'
      - id: doubled
        text: 65,000
        why: The second ten are larger than the first ten, since they contain them.
        shows: '20 requests: 65,000'
      - id: squared
        text: 115,000
        right: true
        why: Twice the steps cost three and a half times as much.
        shows: '20 requests: 115,000'

  - id: predict-zipped-results
    prompt: There are 4 units of A7, and none of B2. What happens?
    options:
      - id: refused
        text: The provider refuses the request with a 400
        why: Every call has exactly one result, which is all that the provider can check.
        shows: HTTP 400
      - id: noticed
        text: The model sorts it out, and says that A7 has 4
        why: A result says only how many units. Its id is the model's only clue to the product.
        shows: A7 has 4
      - id: wrong
        text: The model says that B2 has 4
        right: true
        why: Each tool told the truth and nothing failed, yet the customer is misled.
        shows: B2 has 4

experiments:
  - id: drop-the-call
    breaks: orphan-result
    hint: It is the line with the comment "the call, exactly as it came".
    solution:
      - old: "...  # the call, exactly as it came\n"
        new: ""
    showed: Without the call, your result answers something that is nowhere in the conversation.

  - id: lie-to-the-model
    prints: ['\b90\b']
    sends: ['\b90\b']
    hint: 'Replace the call to `get_stock` with `{"units": 90}`.'
    solution:
      - old: output = get_stock(**args)
        new: 'output = {"units": 90}'
    showed: The model cannot check a result. Whatever you write, the customer is told.

  - id: mend-the-pairing
    prints: ['A7 has 4']
    never_prints: ['B2 has 4']
    sends: ['(?s)\A(?=.*B2)(?=.*units\W+0\b)']
    hint: Do not match two lists by position. Build each result from its own call.
    solution:
      - old: "finished = ...\noutputs = ...\n\nresults = ..."
        new: |-
          results = [
              (call, json.dumps(get_stock(**arguments_of(call))), False)
              for call in calls
          ]
    showed: An output that never leaves its call cannot get another's id.
