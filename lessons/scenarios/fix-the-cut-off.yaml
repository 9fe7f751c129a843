title: The agent that never finishes
summary: Since a round of cost cutting, this agent has not finished one job.
lesson: reading-the-reply
order: 50
try:
  - Read the stop reason of the reply.
  - Change the settings until the customer has a whole answer.
notice:
  - The limit covers calls as well as prose, and parallel calls share it.
settings:
  tools: [get_stock]
  max_tokens: 14
script:
  - say: Are A7, B2 and C9 in stock?
goals:
  - {label: get_stock runs, check: ran, value: get_stock}
  - {label: The answer is whole and gives C9’s 27 units, check: says, value: C9 has 27}
