checkpoints:
  - id: loop
    title: Leaving the loop
    questions:
      - id: break-before-results
        kind: single
        passage: budgets
        prompt: >-
          A Chat loop appends the model's turn, finds that the step budget is spent, and returns without running the
          calls. The transcript is saved. What happens when the customer next writes?
        options:
          - id: resumes
            text: The model repeats its calls, and the loop carries on with a fresh budget
            why: The model never gets the chance. Look at what now follows the calls in the transcript.
          - id: refused
            text: That request is refused, and so is every later one
            right: true
            why: >-
              The saved transcript has calls with no results, and it is sent whole each time. Answer them before you
              leave.
          - id: expired
            text: It works, because unanswered calls expire
            why: The provider has no timer, and no memory of the call. It judges only the messages in front of it.
          - id: once
            text: That request is refused, but the one after works
            why: A refusal changes nothing in your saved transcript, so the next request has the same fault.

      - id: which-budget
        kind: single
        passage: budgets
        prompt: >-
          Your loop allows 10 steps. A run finishes in 6, and costs fifty times the usual amount. What most likely
          happened?
        options:
          - id: circles
            text: The model went round in circles, repeating one call
            why: That shows up as many steps, and this run stayed well inside its limit.
          - id: slow
            text: A slow tool kept the model waiting on the meter
            why: No request is open while a tool runs. You pay for tokens, and waiting uses none.
          - id: parallel
            text: Two calls ran in parallel
            why: Parallel calls save requests, so they tend to lower the bill.
          - id: big-result
            text: An early tool returned a huge result
            right: true
            why: It was resent with every later request. A step budget cannot see size, so you need a token budget too.

  - id: cost
    title: The bill
    questions:
      - id: twenty-requests
        kind: number
        passage: cost
        prompt: >-
          The first request is 2,000 tokens and each step adds 500. Ten requests read 42,500 input tokens. How many do
          twenty read?
        answer: 135000
        unit: tokens
        mistakes:
          - id: doubled
            value: 85000
            why: That doubles the total, but each of the second ten requests is larger than any of the first.
          - id: quadrupled
            value: 170000
            why: Only the history grows with the square. The fixed part, 2,000 a request, merely doubles.
          - id: last-only
            value: 11500
            why: That is the twentieth request alone.
          - id: off-by-one
            value: 145000
            why: Nearly. The first request has no history, so the last has 19 steps in it.
        hint: Work out the fixed part and the history separately.
        explanation: >-
          20 × 2,000 is 40,000, and 500 × 20 × 19 / 2 is 95,000. Twice the steps cost more than three times as much.

      - id: cache-spoilers
        kind: multiple
        passage: caching
        prompt: Which of these stop a request from reusing the cached transcript of the one before?
        options:
          - id: clock
            text: Starting the system prompt with the current time
            right: true
            why: The prefix differs almost at once, and nothing after the difference can match.
          - id: sliding
            text: Dropping the oldest turn on every request
            right: true
            why: Everything after the system prompt moves, so the history is new to the cache each time.
          - id: append
            text: Appending a call and its result
            why: The earlier request is still an exact prefix of this one, which is the case that caching is made for.
          - id: slow-tool
            text: Running the tool on a different server of yours
            why: The cache is the provider's, and it matches on what you send. It cannot tell where your tool ran.

      - id: previous-response-saves
        kind: single
        passage: server-state
        prompt: >-
          You move a long loop to `previous_response_id`, and each request now holds a single result. What gets
          smaller?
        options:
          - id: bill
            text: The input tokens billed
            why: The bill is for what the model reads. Can it answer from one result and nothing else?
          - id: window
            text: The share of the context window in use
            why: The history has to be in the window for the model to use it, whoever stores it between requests.
          - id: upload
            text: The bytes that you upload
            right: true
            why: >-
              The server rebuilds the transcript, so the model reads as much as before and it is still billed as
              input.
          - id: results
            text: The number of calls that need a result
            why: The stored transcript obeys the same pairing rules as one that you keep.

  - id: trimming
    title: Trimming
    questions:
      - id: point-at-orphan
        kind: fault
        passage: trimming
        scenario: trimmed-mid-task
        dialect: openai-chat
        rule: orphan-result
        prompt: >-
          This history was shortened to fit a budget, and the request is refused. Point at the part that the
          provider objects to.
        hint: Which message makes no sense without one that came before it?
        explanation: The cut took a call and left its result. They have to be kept or dropped together.

      - id: ported-trim
        kind: single
        passage: trimming
        prompt: >-
          On Chat you trim by cutting just before a message whose role is `user`, and it has never failed. On
          Anthropic, with thinking off, the same rule sometimes brings a 400. Why?
        options:
          - id: results-are-user
            text: Results have the `user` role there, so a cut can separate one from its call
            right: true
            why: Cut only before a user message that holds no results.
          - id: counts
            text: Anthropic counts tokens differently, so the trimmed request is still too long to fit
            why: Counts do differ, but you could cut far more and still see this. Which messages have that role?
          - id: remembers
            text: Anthropic notices that messages from the last request are missing
            why: You sent a whole conversation, and it is compared with no other. It only has to be consistent in itself.
          - id: assistant-first
            text: A conversation there has to open with the model's turn
            why: Opening with the customer's words is right in every dialect.

  - id: debugging
    title: When it breaks
    questions:
      - id: point-at-unanswered
        kind: fault
        passage: crash
        scenario: dropped-result
        dialect: openai-responses
        request: 2
        rule: unanswered-call
        prompt: A worker was killed while it was saving results. Point at the call that makes this request fail.
        hint: Pair them by {{result-id}}. Counting from the top will mislead you.
        explanation: >-
          Two results out of three is not enough. Give this call an error result that says it was interrupted.

      - id: recover-in-order
        kind: order
        passage: crash
        prompt: >-
          Your process died while a refund was running. The customer has now written again. Put the recovery in order.
        items:
          - id: load
            text: Load the saved transcript
          - id: find
            text: Find the calls that have no result
            why: The open calls are in the saved transcript.
          - id: close
            text: Append a result saying that the outcome is unknown
            why: That result needs the id of the open call.
          - id: say
            text: Append the customer's new message
            why: Added now, it would sit between the call and its result.
          - id: send
            text: Send the request
            why: The transcript is not yet both valid and up to date.
        hint: A result has to come directly after its call.
        explanation: >-
          Mend the pair first, and then let the conversation go on. The model can check the order before it tries
          again.

      - id: what-to-resend
        kind: single
        passage: retries
        prompt: >-
          You run every tool yourself. The refund has run, and the request that carries its result gets a 429. What do
          you do after waiting?
        options:
          - id: restart
            text: Start again from the question
            why: The model would see no sign of the refund, and would ask for it again under a new id.
          - id: same-body
            text: Send that same request again
            right: true
            why: The transcript is valid and already holds the result. Resending it runs none of your tools.
          - id: rerun-tool
            text: Run the tool again for a fresh result, and send that
            why: The tool did not fail, and running it again repeats its effect.
          - id: error-result
            text: Append an error result
            why: >-
              The call already has its one result. A 429 is between you and the provider, and the model need never
              know.

      - id: pair-a-logged-request
        kind: match
        passage: field-guide
        scenario: one-wrong-id
        dialect: openai-responses
        request: 2
        prompt: >-
          This request failed, though it has three calls and three results. Pair them by their ids.
        hint: Compare the whole of each id. Nearly the same is not the same.
        explanation: >-
          One altered id makes two faults: a call with no result, and a result with no call. A refusal names only one of
          them, so either message can mean a wrong id. Gemini may not refuse it at all, and send an empty reply.

predictions:
  - id: predict-bad-argument-run
    prompt: "`mock-bad-arguments` breaks the schema in its first call. How does its run end?"
    options:
      - id: raises
        text: With a `ValidationError`
        why: "`execute` lets no exception out."
        shows: ValidationError
      - id: stopped
        text: With "Stopped", as an unfinished reply
        why: The reply was finished. It was only wrong.
        shows: 'mock-bad-arguments: Stopped'
      - id: answers
        text: With the right answer
        right: true
        why: The error goes back as a result, and the model calls again. It costs one step.
        shows: 'mock-bad-arguments: Order 1042'

  - id: predict-cached-share
    prompt: The two requests differ in one digit, and two new messages. How much of the second can be cached?
    options:
      - id: nearly-all
        text: Nearly all of it
        why: A cache matches a prefix, and not whatever two requests have in common.
        shows: '\b9\d%'
      - id: almost-none
        text: Almost none of it
        right: true
        why: The first token that differs ends the match, and the clock is at the top.
        shows: '(?<!\d)\d%'

  - id: predict-last-two
    prompt: The last two messages go out with a new question. What happens?
    options:
      - id: answers
        text: The model answers as usual
        why: It would, had the cut fallen elsewhere. That is how this bug gets through tests.
        shows: has been shipped
      - id: forgets
        text: The model answers, but has forgotten the order
        why: No model sees this request. The provider checks its structure first.
        shows: '(?i)which order'
      - id: refused
        text: The request is refused
        right: true
        why: It opens with a result whose call has been cut away.
        shows: HTTP 400

experiments:
  - id: spend-fewer-tokens
    prints: ['^mock: Order 1042', '^mock-loop: Stopped: out of tokens']
    hint: Pass `token_budget` to `run`. One step here costs a few hundred tokens at most.
    solution:
      - old: '"ada", model)'
        new: '"ada", model, token_budget=500)'
    showed: A token budget stops a run by what it has cost, however many steps that took.

  - id: move-the-clock
    prints: ['^(9\d|100)% of request 2', 'tells the time: True']
    hint: What changes on every request belongs at the end.
    solution:
      - old: '[f"It is {clock}.", RULES, *messages]'
        new: '[RULES, *messages, f"It is {clock}."]'
    showed: Everything before the first difference is reused.

  - id: cut-before-a-question
    prints: ["^\\['question', .*'call', 'result'"]
    never_prints: ['^HTTP 400']
    hint: Find the last message whose `kind` is `"question"`, and keep everything from there.
    solution:
      - old: kept = history[-2:]
        new: |-
          starts = [n for n, m in enumerate(history) if kind(m) == "question"]
          kept = history[starts[-1]:]
    showed: A cut before a question cannot split a pair. In your own trim, keep the system prompt as well.
