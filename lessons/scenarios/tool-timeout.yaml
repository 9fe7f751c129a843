title: A tool that hangs
summary: The warehouse never answers. The runtime stops waiting and says so, and the model tries once more.
lesson: your-runtime
order: 40
try:
  - In the settings, change the tool’s fault from a timeout to an error, and run again.
notice:
  - The model knows nothing of your timeouts. It learns of one only from the result.
settings:
  tools:
    - {name: get_stock, fault: timeout}
script:
  - say: Is A7 in stock?
