"""The programs that the page offers, one for each SDK and framework. The tests run these files."""

from dataclasses import dataclass

from courseapp import paths

# What a file has in place of the learner's own URL, so that it also runs as it stands.
_WRITTEN_URL = "http://127.0.0.1:8000/mock"


@dataclass(frozen=True)
class Snippet:
    label: str
    file: str
    packages: str

    @property
    def language(self) -> str:
        return "python" if self.file.endswith(".py") else "javascript"

    @property
    def commands(self) -> str:
        install, run = ("pip", "python") if self.language == "python" else ("npm", "node")
        return f"{install} install {self.packages}\n{run} {self.file}"

    def source(self, base_url: str) -> str:
        written = (paths.LESSONS / "agents" / self.file).read_text("utf-8")
        return written.replace(_WRITTEN_URL, base_url)


SDKS = {
    "openai-chat": Snippet("OpenAI Chat", "with_openai_chat.py", "openai"),
    "openai-responses": Snippet("OpenAI Responses", "with_openai_responses.py", "openai"),
    "anthropic": Snippet("Anthropic", "with_anthropic.py", "anthropic"),
    "gemini": Snippet("Gemini", "with_gemini.py", "google-genai"),
    "bedrock": Snippet("Bedrock", "with_bedrock.py", "botocore"),
}
FRAMEWORKS = {
    "pydantic-ai": Snippet("Pydantic AI", "with_pydantic_ai.py", '"pydantic-ai-slim[openai]"'),
    "openai-agents": Snippet("OpenAI Agents", "with_openai_agents.py", "openai-agents"),
    "strands": Snippet("Strands", "with_strands.py", "strands-agents"),
    "langchain": Snippet("LangChain", "with_langchain.py", "langchain langchain-openai"),
    "litellm": Snippet("LiteLLM", "with_litellm.py", "litellm"),
    "vercel": Snippet("Vercel AI SDK", "with_vercel_ai.mjs", "ai @ai-sdk/openai zod"),
}
SNIPPETS = SDKS | FRAMEWORKS
