"""The programs that the page offers, one for each SDK and framework. The tests run these files."""

from dataclasses import dataclass

from courseapp import paths

# What a file has in place of the learner's own URL, so that it also runs as it stands.
_WRITTEN_URL = "http://127.0.0.1:8000/mock"
# botocore reads this by itself, and then signs nothing.
_BEDROCK_KEY = "AWS_BEARER_TOKEN_BEDROCK"


@dataclass(frozen=True)
class Snippet:
    label: str
    file: str
    packages: str
    # Where the program finds the key for a real model.
    key_variable: str = "API_KEY"

    @property
    def language(self) -> str:
        return "python" if self.file.endswith(".py") else "javascript"

    def commands(self, *, is_real: bool = False) -> str:
        install, run = ("pip", "python") if self.language == "python" else ("npm", "node")
        variables = f"MODEL=… {self.key_variable}=… " if is_real else ""
        return f"{install} install {self.packages}\n{variables}{run} {self.file}"

    def source(self, base_url: str, *, is_real: bool = False) -> str:
        """Return the program. For a real model it reads the name and the key from variables."""
        source = (paths.LESSONS / "agents" / self.file).read_text("utf-8")
        if is_real:
            read = 'os.environ["{}"]' if self.language == "python" else "process.env.{}"
            source = source.replace('"openai/mock"', '"openai/" + "mock"')
            source = source.replace('"mock"', read.format("MODEL"))
            if self.key_variable != _BEDROCK_KEY:
                source = source.replace('"any"', read.format(self.key_variable))
            if self.language == "python" and "import os\n" not in source:
                source = f"import os\n{source}"
        return source.replace(_WRITTEN_URL, base_url)


SDKS = {
    "openai-chat": Snippet("OpenAI Chat", "with_openai_chat.py", "openai"),
    "openai-responses": Snippet("OpenAI Responses", "with_openai_responses.py", "openai"),
    "anthropic": Snippet("Anthropic", "with_anthropic.py", "anthropic"),
    "gemini": Snippet("Gemini", "with_gemini.py", "google-genai"),
    "bedrock": Snippet("Bedrock", "with_bedrock.py", "botocore", _BEDROCK_KEY),
}
FRAMEWORKS = {
    "pydantic-ai": Snippet("Pydantic AI", "with_pydantic_ai.py", '"pydantic-ai-slim[openai]"'),
    "openai-agents": Snippet("OpenAI Agents", "with_openai_agents.py", "openai-agents"),
    "strands": Snippet("Strands", "with_strands.py", "strands-agents", _BEDROCK_KEY),
    "langchain": Snippet("LangChain", "with_langchain.py", "langchain langchain-openai"),
    "litellm": Snippet("LiteLLM", "with_litellm.py", "litellm"),
    "vercel": Snippet("Vercel AI SDK", "with_vercel_ai.mjs", "ai @ai-sdk/openai zod"),
}
SNIPPETS = SDKS | FRAMEWORKS
