title: A strict tool, forced once
summary: Write a declaration to a specification, make the model use it, and still get an answer.
task: |
  Declare a tool named `book_return`, with a description, in strict mode:

  | Field | Type | Required |
  | --- | --- | --- |
  | `order_id` | string | yes |
  | `reason` | `damaged`, `wrong_item` or `unwanted` | yes |
  | `quantity` | integer | yes |
  | `note` | string | no |

  It returns the fee, which is 3 for each item. Force the model to call it, run the call, and then
  let the model answer in prose.
checks:
  - id: schema
    label: The schema matches the specification
    advice: The grader tries good and bad arguments against your schema, so any way of writing it will do.
    rules: [invalid-schema, wrong-tool-shape]
  - id: description
    label: The tool has a description
    advice: A description is prompt text, and the model's only guide to when the tool applies. Give it a sentence.
  - id: strict
    label: The tool is strict, and its schema qualifies
    advice: >-
      Strict mode needs `additionalProperties: false`. OpenAI also wants every property in `required`,
      so an optional one has `"null"` added to its type.
    rules: [strict-schema]
    not_in: [gemini]
  - id: force
    label: The first request forces that tool
    advice: Name the tool in the tool choice. Requiring a call is weaker, because any declared tool would do.
    rules: [tool-choice-undeclared, forced-choice-unsupported]
  - id: result
    label: The result gives the fee
    advice: Run the call with the model's quantity, and send the fee back under the call's id.
  - id: release
    label: The second request lets the model answer
    advice: A tool choice applies to each request that carries it. Once you have your call, go back to `auto`.
hints:
  - Start with the schema, and run after each change. The grader tells you what it let through or refused.
  - In OpenAI's strict mode nothing may be left out of `required`. How else could the model say that there is no note?
  - |
    Give `note` the type `["string", "null"]`. Pass this choice with the first request only.

    ```
    # %% force
    ```
notes:
  openai-chat: '`strict` goes inside `function`, and the schema must then list every property in `required`.'
  openai-responses: The declaration and the tool choice are flat, with no `function` wrapper.
  anthropic: '`strict` goes beside `input_schema`. Strict mode allows optional properties, so `note` can simply be left out of `required`.'
  gemini: There is no `strict` field. Force the tool with mode `ANY` and `allowedFunctionNames`.
  bedrock: '`strict` goes in the `toolSpec`, and the choice is `{"tool": {"name": "book_return"}}`.'
