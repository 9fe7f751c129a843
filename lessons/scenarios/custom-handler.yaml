title: Ask only about large refunds
summary: A custom handler lets refunds of up to £25 through, and asks a person about the rest.
lesson: your-runtime
order: 90
try:
  - Select the first refund to see which helper ran it.
  - Edit the second refund down before you let it run.
notice:
  - A handler gets the name, the arguments and the tool. What it returns is the result.
settings:
  tools: [refund_order]
  review: large
script:
  - say: Refund 18 on order 1043.
  - say: Refund 64 on order 1042.
  - {review: edit, detail: '{"order_id": "1042", "amount": 32}'}
