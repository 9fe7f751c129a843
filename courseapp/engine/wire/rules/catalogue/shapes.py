"""Rules on the shape and the fields of calls, results and the items around them."""

from courseapp.engine.wire.rules.rule import Rule, Variant

RULES = (
    Rule(
        id="wrong-call-shape",
        title="A call is in the wrong shape",
        cause="The call was rebuilt by hand, or copied from another provider's history or from a "
        "framework's own messages.",
        fix="Replay the model's turn exactly as it arrived, or convert it to this API's shape.",
        lesson="round-trip",
        passage="four-messages",
        why_left="It cannot be rewritten for this API without losing a part of it.",
        details="name",
        variants={
            "": Variant("The call to {name} is not written the way that this API writes one."),
            "no-type": Variant(
                "The call to {name} has no `type`.", 'Replay it whole, with `"type": "function"`.'
            ),
            "role": Variant(
                "The call to {name} is in a message that is not the model's.",
                "Replay the model's turn under the model's own role.",
            ),
        },
    ),
    Rule(
        id="wrong-result-shape",
        title="A result is in the wrong shape",
        cause="The result was written for another API, or under a role that does not carry "
        "results, such as Chat's old `function`.",
        fix="Keep the payload and the id, and write them as this API's kind of result.",
        lesson="round-trip",
        passage="four-messages",
        why_left="It holds more than text, or nothing shows which call it answers.",
        details="name",
        variants={
            "": Variant("This is the result of {id}, but not written the way this API takes one."),
            "model-turn": Variant(
                "The result of {name} is inside the model's own turn.",
                "Send results in a turn of their own, after the model's.",
            ),
            "no-name": Variant(
                "This response does not name its function.",
                "Copy the name from the call into its response.",
                special=True,
            ),
        },
    ),
    Rule(
        id="unknown-field",
        title="A field is not one that the API has",
        cause="It was left behind by a stream's fragments, by dumping an SDK's object with all its "
        "defaults, or by another server.",
        fix="Send back only the fields that the API defines. With Pydantic, dump with "
        "`exclude_unset=True`.",
        lesson="reading-the-reply",
        passage="streams",
        why_left="The field may hold something that belongs elsewhere.",
        details="block field holder value",
        default=None,
        variants={
            "": Variant("This API has no field `{field}` in this place."),
            "null": Variant("This API has no field `{field}` in this place, even as null."),
            "status": Variant(
                "This API has no flag for a failed result, so its `status` cannot be `{value}`.",
                "Leave `status` out, and say in the output that the tool failed.",
                special=True,
            ),
            "message": Variant("This API's messages have no field `{field}`."),
            "tool": Variant(
                "This API's declarations have no field `{field}`.",
                "Leave the field out, or put what it says in the description.",
            ),
        },
    ),
    Rule(
        id="invalid-call-name",
        title="A replayed call has a name that is not allowed",
        cause="The model made a name up, or a stream handler lost it. The provider let that call "
        "out, but refuses it in every later request.",
        fix="Give the stored call a legal name, and keep its error result.",
        lesson="your-runtime",
        passage="gates",
        why_left="Nothing shows which tool was meant.",
        details="limits name",
        variants={
            "": Variant("This call is to '{name}'. In a name, this API takes {limits}."),
            "empty": Variant(
                "This call has an empty name.",
                "In a stream only the first fragment has the name: do not overwrite it.",
            ),
        },
    ),
    Rule(
        id="invalid-item-id",
        title="An item's id is of the wrong kind",
        cause="The call's `call_id` was copied into `id`, or a gateway made the id up. Each type "
        "of item has its own prefix.",
        fix="Replay the id that the item arrived with, or leave `id` out.",
        lesson="round-trip",
        passage="call-id",
        why_left="Only the provider can give a reasoning item its id.",
        details="item prefix",
        default=None,
        variants={"": Variant("The item id '{item}' should begin with '{prefix}'.")},
    ),
    Rule(
        id="unstored-item",
        title="An item was never stored",
        cause="With `store: false` the server keeps nothing, so an id alone refers to nothing.",
        fix="Replay each item in full, a reasoning item with its `encrypted_content`.",
        lesson="the-loop-in-production",
        passage="server-state",
        why_left="What the item held is not in the request.",
        is_mendable=False,
        details="item",
        default=None,
        variants={"": Variant("The item {item} is given by its id alone, and `store` is false.")},
    ),
    Rule(
        id="empty-text-block",
        title="A text block is blank",
        cause="A reply that held only calls was stored with an empty string for its text, and "
        "then sent back as a block.",
        fix="Leave the block out when there are no words.",
        lesson="reading-the-reply",
        passage="find-calls",
        why_left="It is all that its message holds.",
        default=None,
        variants={
            "": Variant("This text block has nothing in it."),
            "spaces": Variant("This text block holds only white space."),
            "no-data": Variant(
                "This part has no fields, as when a serialiser leaves out an empty `text`.",
                special=True,
            ),
        },
    ),
    Rule(
        id="empty-message",
        title="A message has nothing in it",
        cause="The model ended its turn without a word, as it may after a result, and that reply "
        "was stored. Or a filter took out a message's calls or results and left the message.",
        fix="Leave a reply with no text and no calls out of the history.",
        lesson="reading-the-reply",
        passage="find-calls",
        why_left="What it should say is not in the request, and without it the turns around it may"
        " be refused.",
        default=None,
        variants={
            "": Variant("This turn of the model's has neither content nor calls."),
            "user": Variant(
                "This message of the user's has no content.",
                "Put back the words or the results that it was meant to carry, or leave it out.",
            ),
        },
    ),
    Rule(
        id="user-after-result",
        title="The user speaks straight after a result",
        cause="The run was interrupted before the model had answered. Mistral has been reported to "
        "refuse this, and recorded accepting it.",
        fix="Let the model answer its results first, or put a short assistant message between.",
        lesson="the-loop-in-production",
        passage="crash",
        why_left="What the model would have said is not in the request.",
        is_mendable=False,
        default=None,
        variants={"": Variant("This user message follows a result, with no reply between them.")},
    ),
)
