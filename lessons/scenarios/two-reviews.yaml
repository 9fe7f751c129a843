title: Two refunds, two reviews
summary: One reply holds two guarded calls, and each is decided by itself.
lesson: your-runtime
order: 75
try:
  - Accept one and reject the other. Reload the page in between.
notice:
  - Each call has its own LangGraph invocation, so resuming one never runs the other again.
settings:
  tools: [refund_order]
script:
  - say: Refund orders 1042 and 1043.
  - review: accept
  - {review: reject, detail: That one was delivered in good condition.}
