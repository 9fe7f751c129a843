import { createOpenAI } from "@ai-sdk/openai";
import { generateText, Output, stepCountIs, tool } from "ai";
import { z } from "zod";

const BASE_URL = "http://127.0.0.1:8000/mock";

const get_stock = tool({
  description: "Units in stock for one product.",
  inputSchema: z.object({ sku: z.string() }),
  execute: async ({ sku }) => ({ sku, units: 17 }),
});

const openai = createOpenAI({ baseURL: `${BASE_URL}/v1`, apiKey: "any" });
const agent = {
  model: openai("mock"),
  tools: { get_stock },
  stopWhen: stepCountIs(10),
};

const plain = await generateText({ ...agent, prompt: "How many of A7 are in stock?" });
console.log(plain.text);

const output = Output.object({ schema: z.object({ sku: z.string(), units: z.int() }) });
const typed = await generateText({ ...agent, output, prompt: "How many of B2 are in stock?" });
console.log(typed.output);
