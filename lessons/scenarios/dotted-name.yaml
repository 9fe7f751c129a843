title: A dot in a tool's name
summary: A tool from an MCP server keeps its name, and even a greeting is refused.
lesson: declaring-tools
order: 60
try:
  - Switch off the dotted tool and send the request again.
  - Run it in Gemini, which allows dots.
notice:
  - Declarations are checked on every request, whether or not anything is called.
settings:
  tools:
    - get_order
    - name: warehouse.get_stock
      description: Units of a product in the warehouse.
      parameters: '{"type": "object", "properties": {"sku": {"type": "string"}}, "required": ["sku"]}'
      sample: '{"units": 4}'
script:
  - say: Hello.
