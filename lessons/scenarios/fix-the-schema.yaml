title: The strict tool that is refused
summary: Somebody switched strict mode on, and now the provider rejects the very first request.
lesson: declaring-tools
order: 60
try:
  - Use an OpenAI or the Anthropic dialect, and read the error.
  - Mend the schema in the settings and run again. OpenAI has a second complaint.
notice:
  - On OpenAI an optional field is a required one that may be null.
settings:
  tools:
    - name: get_delivery_price
      description: The price of delivery to a town.
      strict: true
      parameters: '{"type": "object", "properties": {"town": {"type": "string"}, "express": {"type": "boolean"}}, "required": ["town"]}'
      sample: '{"price": "4.95", "days": 2}'
script:
  - say: What is the price of delivery to Falmouth?
goals:
  - {label: The tool stays strict, check: strict, value: get_delivery_price}
  - {label: Its schema passes OpenAI’s strict rules, check: accepted, value: openai-chat}
  - {label: The answer gives the price of 4.95, check: says, value: "4.95"}
