"""What one learner may ask of the playground, as docs/learning/playground.md states it."""

PROMPT_CHARACTERS = 2_000
DESCRIPTION_CHARACTERS = 1_000
SCHEMA_CHARACTERS = 4_000
SAMPLE_CHARACTERS = 4_000
EDITOR_CHARACTERS = 100_000
OWN_TOOLS = 5
CALLS_IN_A_REPLY = 16
TITLE_CHARACTERS = 80
STEP_BUDGET = 25
MAX_TOKENS = 100_000
REQUESTS_IN_A_RUN = 100
BYTES_IN_A_RUN = 1_000_000
RUNS = 100
# A run that is still going after this long pauses, so that it cannot hold a worker.
SECONDS = 20
