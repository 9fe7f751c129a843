title: Names that do not travel
summary: Four tools that Gemini accepts, and one name that the other dialects refuse.
lesson: declaring-tools
order: 70
try:
  - Run it in Gemini, then in any other dialect.
  - Switch tools off one at a time until the request is accepted.
notice:
  - Hyphens, underscores and capitals are accepted everywhere. Colons are not.
settings:
  tools:
    - name: list-branches
      description: The towns that have a branch of the shop.
      parameters: '{"type": "object", "properties": {}}'
      sample: '{"towns": ["Exeter", "Falmouth"]}'
    - name: getOpeningHours
      description: Opening hours of the shop.
      parameters: '{"type": "object", "properties": {}}'
      sample: '{"opens": "09:00", "closes": "17:30"}'
    - name: "returns:policy"
      description: How long a customer has to return something.
      parameters: '{"type": "object", "properties": {}}'
      sample: '{"days": 30}'
    - name: _delivery_prices_v2
      description: What delivery costs, in pounds.
      parameters: '{"type": "object", "properties": {}}'
      sample: '{"standard": 3, "express": 7}'
script:
  - say: What are your opening hours?
