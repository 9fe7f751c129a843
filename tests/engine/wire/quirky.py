"""A valid request in each dialect, using its less usual spellings and fields that we don't know."""

from tests.engine.wire.generated import SCHEMA

_TIDE = {"name": "get_tide", "description": "High tide"}
_FOWEY = '{ "harbour": "Fowey" }'

QUIRKY = {
    "openai-chat": {
        "temperature": 0.2,
        "stop": "END",
        "model": "gpt-4.1",
        "max_tokens": 300,
        "vendor": {"trace": 1},
        "messages": [
            {"role": "developer", "content": [{"type": "text", "text": "Be brief."}]},
            {
                "role": "user",
                "name": "skipper",
                "content": [
                    {"type": "text", "text": "Tide here?"},
                    {"type": "image_url", "image_url": {"url": "data:,"}},
                ],
            },
            {
                "role": "assistant",
                "content": "",
                "refusal": None,
                "tool_calls": [
                    {
                        "id": "c1",
                        "type": "function",
                        "function": {"arguments": _FOWEY, "name": "get_tide"},
                        "vendor": 1,
                    }
                ],
            },
            {"role": "tool", "tool_call_id": "c1", "content": [{"type": "text", "text": "6:10"}]},
        ],
        "tools": [{"type": "function", "function": {**_TIDE, "parameters": SCHEMA}}],
        "tool_choice": {
            "type": "allowed_tools",
            "allowed_tools": {
                "mode": "auto",
                "tools": [{"type": "function", "function": {"name": "get_tide"}}],
            },
        },
        "stream_options": {"include_usage": False},
    },
    "openai-responses": {
        "model": "gpt-4.1",
        "instructions": "Be brief.",
        "reasoning": {"effort": "low", "summary": "auto"},
        "vendor": {"trace": 1},
        "input": [
            {
                "type": "message",
                "role": "user",
                "content": [
                    {"type": "input_text", "text": "Tide here?"},
                    {"type": "input_image", "image_url": "data:,"},
                ],
            },
            {
                "type": "reasoning",
                "id": "rs_1",
                "summary": [{"type": "summary_text", "text": "Hm"}],
            },
            {"type": "web_search_call", "id": "ws_1", "status": "completed"},
            {
                "type": "function_call",
                "id": "fc_1",
                "call_id": "c1",
                "name": "get_tide",
                "arguments": _FOWEY,
                "status": "completed",
                "vendor": 1,
            },
            {
                "type": "function_call_output",
                "call_id": "c1",
                "output": [{"type": "input_text", "text": "6:10"}],
            },
        ],
        "tools": [{"type": "web_search"}, {"type": "function", **_TIDE, "parameters": SCHEMA}],
        "tool_choice": {"type": "function", "name": "get_tide"},
    },
    "anthropic": {
        "model": "claude-haiku",
        "max_tokens": 3000,
        "thinking": {"type": "enabled", "budget_tokens": 2000},
        "vendor": {"trace": 1},
        "system": [{"type": "text", "text": "Be brief.", "cache_control": {"type": "ephemeral"}}],
        "messages": [
            {"role": "user", "content": "Tide here?"},
            {
                "role": "assistant",
                "content": [
                    {"type": "redacted_thinking", "data": "b3BhcXVl"},
                    {
                        "type": "tool_use",
                        "id": "c1",
                        "name": "get_tide",
                        "input": {"harbour": "Fowey"},
                        "vendor": 1,
                    },
                ],
            },
            {
                "role": "user",
                "content": [
                    {
                        "type": "tool_result",
                        "tool_use_id": "c1",
                        "is_error": False,
                        "content": [
                            {"type": "text", "text": "6:10"},
                            {"type": "image", "source": {"type": "base64", "data": ""}},
                        ],
                    }
                ],
            },
        ],
        "tools": [
            {"type": "web_search_20250305", "name": "web_search"},
            {"type": "custom", **_TIDE, "input_schema": SCHEMA},
        ],
        "tool_choice": {"type": "auto", "disable_parallel_tool_use": True},
    },
    "gemini": {
        "model": "models/gemini-3-pro",
        "system_instruction": {"role": "user", "parts": {"text": "Be brief."}},
        "vendor": {"trace": 1},
        "contents": [
            {"parts": [{"text": "Tide here?"}, {"inline_data": {"data": ""}}]},
            {
                "role": "model",
                "parts": [
                    {"text": "Hm", "thought": True},
                    {
                        "function_call": {
                            "id": "c1",
                            "name": "get_tide",
                            "args": {"harbour": "Fowey"},
                        },
                        "thought_signature": "b3BhcXVl",
                        "vendor": 1,
                    },
                ],
            },
            {
                "role": "user",
                "parts": [
                    {
                        "function_response": {
                            "id": "c1",
                            "name": "get_tide",
                            "response": {"output": "6:10"},
                        }
                    }
                ],
            },
        ],
        "tools": [
            {"googleSearch": {}},
            {
                "function_declarations": [
                    {
                        **_TIDE,
                        "parameters": {
                            "type": "OBJECT",
                            "properties": {"harbour": {"type": "STRING", "nullable": True}},
                        },
                    }
                ]
            },
        ],
        "tool_config": {"function_calling_config": {"mode": "any"}},
        "generation_config": {"max_output_tokens": 300, "top_p": 0.5},
    },
    "bedrock": {
        "modelId": "us.amazon.nova-pro-v1:0",
        "system": [{"text": "Be brief."}, {"cachePoint": {"type": "default"}}],
        "vendor": {"trace": 1},
        "messages": [
            {"role": "user", "content": [{"text": "Tide here?"}, {"image": {"format": "png"}}]},
            {
                "role": "assistant",
                "content": [
                    {"reasoningContent": {"redactedContent": "b3BhcXVl"}},
                    {
                        "toolUse": {
                            "toolUseId": "c1",
                            "name": "get_tide",
                            "input": {"harbour": "Fowey"},
                        },
                        "vendor": 1,
                    },
                ],
            },
            {
                "role": "user",
                "content": [{"toolResult": {"toolUseId": "c1", "content": [{"text": "6:10"}]}}],
            },
        ],
        "toolConfig": {
            "tools": [{"toolSpec": {**_TIDE, "inputSchema": {"json": SCHEMA}}}],
            "toolChoice": {"tool": {"name": "get_tide"}},
        },
        "inferenceConfig": {"maxTokens": 300, "temperature": 0.2},
    },
}
