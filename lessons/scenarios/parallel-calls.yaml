title: Three calls at once
summary: One reply holds three calls, and they finish in another order.
lesson: reading-the-reply
order: 10
try:
  - Compare request 2 in OpenAI Chat and in Anthropic.
  - Switch parallel calls off, run again and count the requests.
notice:
  - The diagram shows the results as they finished. Request 2 has them in the order of their calls, because some servers pair by position.
  - Some dialects want a message for each result, and others one message for all.
settings:
  tools: [get_stock]
script:
  - say: Are A7, B2 and C9 in stock?
