// %% round-trip
{
  assert.equal(result.response.messages.length, 1);
  requests.length = 0;
  const once = await generateText({ model, tools, prompt: "How many of A7 are in stock?" });
  assert.deepEqual([requests.length, once.toolResults.length, once.text], [1, 1, ""]);
  assert.equal(requests[0].body.messages.length, 1);
}

// %% declaring-tools
{
  const [first, second] = requests.map(({ body }) => body);
  assert.equal(first.tools[0].function.strict, true);
  assert.deepEqual([first.tool_choice.function.name, second.tool_choice], ["get_stock", "auto"]);

  const prompt = "How many of A7 are in stock?";
  await generateText({ model, tools, prompt });
  assert.ok(!requests.at(-1).body.tools[0].function.strict);
  await generateText({ model: openai("mock"), tools, prompt });
  assert.equal(requests.at(-1).body.tools[0].strict, false);

  const withField = (shop) => {
    const inputSchema = z.object({ sku: z.string(), shop });
    const tools = { get_stock: { ...get_stock, strict: true, inputSchema } };
    return generateText({ model, tools, prompt });
  };
  await assert.rejects(withField(z.string().optional()), { statusCode: 400 });
  await withField(z.string().nullable());

  const stopWhen = isStepCount(4);
  const endless = await generateText({ model, tools, prompt, toolChoice: forced, stopWhen });
  assert.deepEqual([endless.steps.length, endless.text], [4, ""]);
}

// %% reading-the-reply
{
  for (const [toolCallConcurrency, expected] of [
    [undefined, 2],
    [1, 1],
  ]) {
    let running = 0;
    let peak = 0;
    const execute = async () => {
      peak = Math.max(peak, ++running);
      await new Promise((resolve) => setTimeout(resolve, 300));
      return running--;
    };
    const tools = { get_stock: { ...get_stock, execute } };
    await streamText({ model, tools, prompt, toolCallConcurrency }).consumeStream();
    assert.equal(peak, expected);
  }

  async function collect(stream) {
    const parts = [];
    for await (const part of stream) parts.push(part);
    return parts;
  }
  const parts = await collect(streamText({ model, tools, prompt }).stream);
  assert.ok(parts.filter(({ type }) => type === "tool-input-delta").length > 2);

  const refused = () => streamText({ model: openai.chat("mock-context-overflow"), prompt });
  assert.deepEqual(await collect(refused().textStream), []);
  const failure = (await collect(refused().stream)).find(({ type }) => type === "error");
  assert.equal(failure.error.statusCode, 400);
}

// %% your-runtime
{
  assert.equal(paused.toolResults.length, 0);
  const execute = () => {
    throw new Error("password=hunter2");
  };
  const failed = await generateText({
    model,
    tools: { get_stock: { ...get_stock, execute } },
    prompt: "How many of A7 are in stock?",
    stopWhen: isStepCount(2),
  });
  assert.match(requests.at(-1).body.messages.at(-1).content, /password=hunter2/);
  assert.equal(failed.steps[0].content.at(-1).type, "tool-error");

  requests.length = 0;
  await generateText({ ...agent, messages: messages.slice(0, 1), stopWhen: isStepCount(8) });
  assert.equal(requests.length, 1);
}

// %% the-loop-in-production
{
  const { ToolLoopAgent } = await import("ai");

  const roles = () => requests.at(-1).body.messages.map(({ role }) => role);
  assert.deepEqual(roles(), ["user", "assistant", "tool", "assistant", "tool"]);

  const endless = { model: openai.chat("mock-loop"), tools };
  const prompt = "How many of A7 are in stock?";
  assert.equal((await generateText({ ...endless, prompt })).steps.length, 1);
  assert.equal((await streamText({ ...endless, prompt }).steps).length, 1);
  assert.equal((await new ToolLoopAgent(endless).generate({ prompt })).steps.length, 20);
  assert.equal(roles().length, 39);
}
