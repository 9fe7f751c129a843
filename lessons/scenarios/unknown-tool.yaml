title: A tool that does not exist
summary: The model invents a name, and the runtime answers with the real ones.
lesson: your-runtime
order: 30
try:
  - Select the gate that failed.
notice:
  - Look names up in a table of your own. Never pass one to getattr or eval.
settings:
  model: mock-unknown-tool
  tools: [get_stock, get_order]
script:
  - say: Is A7 in stock?
