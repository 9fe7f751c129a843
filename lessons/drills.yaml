# The faults that each lesson teaches. A passed lesson offers a drill on each of its first three that
# are faults in the reader's dialect.
lessons:
  round-trip: [wrong-id, swapped-ids, unanswered-call]
  declaring-tools: [strict-schema, tool-choice-undeclared, invalid-tool-name, invalid-schema]
  reading-the-reply: [arguments-wrong-type, reused-output, missing-reasoning, malformed-arguments]
  your-runtime: [lost-output, result-wrong-type, duplicate-result]
  the-loop-in-production: [orphan-result, unanswered-call, invalid-call-id, result-not-adjacent]

# What the drills' conversations are about. In `ask`, {} is one value or several; in `say`, {value}
# is one value and {output} is what the tool returns for it. A tool's outputs must all differ.
subjects:
  - system: You help the staff of a kitchenware shop.
    tools:
      - name: get_stock
        description: Count the units of a product in the warehouse.
        parameter: sku
        ask: "What is the stock of {}?"
        say: "{value} has {output}."
        outputs: {A7: 27 units, B2: 0 units, C4: 112 units, D9: 5 units, F1: 64 units}
      - name: get_price
        description: Give the shelf price of a product.
        parameter: sku
        ask: "What do we charge for {}?"
        say: "{value} costs {output}."
        outputs: {A7: £18.00, B2: £42.50, C4: £6.99, D9: £31.00, F1: £12.25}
      - name: track_parcel
        description: Say where a parcel is now.
        parameter: parcel_id
        ask: "Can you track {}?"
        say: "{value} is {output}."
        outputs: {P-204: out for delivery, P-377: held at customs, P-518: at the Leeds depot, P-940: delivered}
  - system: You help people plan a day on the coast.
    tools:
      - name: get_tide
        description: Give today's high tide at a harbour.
        parameter: harbour
        ask: "When is high tide at {}?"
        say: "High tide at {value} is at {output}."
        outputs: {Falmouth: "06:42", Whitby: "15:10", Oban: "18:25", Tenby: "07:58", Cromer: "19:03"}
      - name: get_weather
        description: Give the weather in a town now.
        parameter: town
        ask: "What is the weather in {}?"
        say: "{value} has {output}."
        outputs: {Falmouth: light rain, Whitby: thick fog, Oban: a westerly gale, Tenby: clear skies}
      - name: next_train
        description: Give the platform and time of the next train to a town.
        parameter: destination
        ask: "When can I get a train to {}?"
        say: "The train to {value} leaves at {output}."
        outputs: {Exeter: "09:14, platform 2", York: "09:31, platform 5", Cardiff: "10:02, platform 1"}
  - system: You assist the engineer on call.
    tools:
      - name: service_status
        description: Report the health of a service.
        parameter: service
        ask: "Check the health of {}."
        say: "The {value} service is {output}."
        outputs: {checkout: healthy, search: degraded, billing: down, mailer: restarting}
      - name: last_deploy
        description: Give the version of a service that was deployed last.
        parameter: service
        ask: "What did we last deploy to {}?"
        say: "The {value} service runs {output}."
        outputs: {checkout: v4.18.2, search: v2.0.7, billing: v9.3.0, mailer: v1.12.5}
      - name: queue_depth
        description: Count the jobs waiting in a queue.
        parameter: queue
        ask: "How far behind are we on {}?"
        say: "The {value} queue holds {output}."
        outputs: {exports: 3 jobs, thumbnails: 8410 jobs, webhooks: 96 jobs, invoices: 0 jobs}
