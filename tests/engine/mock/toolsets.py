"""The toolsets that the corpus talks to: the shop's, and others both rich and sparse."""

import json

from courseapp.engine.runtime import shop
from courseapp.engine.runtime.toolbox import DEFAULT_CONFIG, SHOP_TOOLS
from courseapp.engine.wire.transcript import Tool
from tests.engine.mock.toolbox import FLAG, INT, N, S, many, one_of, text, tool

DATE = {"type": "string", "format": "date"}
SHOP = [
    Tool(name=spec.name, description=spec.description, schema=json.loads(spec.parameters))
    for spec in DEFAULT_CONFIG.tools
]
UNIT = one_of("celsius", "fahrenheit")
WEATHER = tool("get_weather", "Get the current weather in a city.", city=S, unit_=UNIT)
TABLE = tool("book_table", "Book a table at a restaurant.", restaurant=S, party_size=INT, time=S)
ACCOUNT = one_of("checking", "savings")
MOMENT = {"type": "string", "format": "date-time"}
STATUS, PRIORITY = one_of("open", "in_progress", "closed"), one_of("low", "medium", "high")
TICKET = text("Ticket id, e.g. T-100")
TOOLSETS = {
    "shop": SHOP,
    "shop and own": [
        *SHOP,
        WEATHER,
        TABLE,
        tool("get_opening_hours", "Opening hours of a branch of the shop.", town=S),
        tool("get_delivery_price", "The price of delivery to a town.", town=S),
    ],
    "travel": [
        WEATHER,
        TABLE,
        tool("get_time", "The local time in a city.", city=S),
        tool("search_flights", "Find flights.", origin=S, destination=S, date=DATE),
        tool("get_flight_status", "Whether a flight is on time.", flight_number=text("e.g. BA117")),
        tool("convert_currency", "Convert money.", amount=N, from_currency=S, to_currency=S),
        tool("cancel_booking", "Cancel a booking.", booking_id=text("Such as BK-1001")),
    ],
    "diary": [
        *SHOP,
        WEATHER,
        tool("book_table", "Reserve a table.", restaurant=S, people=INT, date=DATE, time=S),
        tool("create_event", "Add an event to the calendar.", title=S, date=DATE, time=S),
        tool("delete_event", "Delete a calendar event.", event_id=text("e.g. EV-100")),
    ],
    "office": [
        tool("send_email", "Send an email.", to=text("Email address"), subject=S, body=S),
        tool("create_reminder", "Set a reminder.", text=S, time_=S),
        tool("list_events", "List the calendar's events for a day.", date=DATE),
        tool("add_todo", "Add an item to the to-do list.", title=S),
        tool("web_search", "Search the web.", query=S),
        tool("calculator", "Evaluate arithmetic.", expression=S),
        tool("read_file", "Read a file.", path=S),
        tool("delete_file", "Delete a file.", path=S),
    ],
    "home": [
        tool("set_lights", "Switch lights.", room=one_of("kitchen", "bedroom", "hall"), on=FLAG),
        tool("set_thermostat", "Set the heating.", temperature={**N, "description": "Degrees"}),
        tool("set_timer", "Start a timer.", minutes=INT),
        tool("play_music", "Play music by an artist.", artist=S),
        tool("lock_door", "Lock a door.", door=one_of("front", "back")),
    ],
    "bank": [
        tool("get_balance", "An account's balance.", account=ACCOUNT),
        tool("transfer_money", "Pay someone.", recipient=S, amount=N),
        tool("freeze_card", "Freeze a card.", card_id=text("Last four digits, e.g. 4321")),
        tool("get_stock_price", "A share's latest price.", symbol=text("Ticker, e.g. AAPL")),
    ],
    "helpdesk": [
        tool("get_ticket", "A ticket's status, priority and assignee.", ticket_id=TICKET),
        tool("close_ticket", "Close a ticket.", ticket_id=TICKET),
        tool("assign_ticket", "Assign a ticket to someone.", ticket_id=TICKET, assignee=S),
        tool("create_ticket", "Open a ticket.", title=S, priority_=one_of("low", "high", "urgent")),
        tool("get_user", "A user's profile.", user_id=INT),
        tool("restart_service", "Restart a service.", service=S),
    ],
    "calendar": [
        tool(
            "create_event",
            "Create a calendar event.",
            title=S,
            date=DATE,
            start_time=text("HH:MM"),
            duration_minutes_=INT,
            location_=S,
            attendees_=many(S),
        ),
        tool("list_events", "List the events on a day.", date=DATE),
        tool("cancel_event", "Cancel an event.", event_id=S),
        tool("move_event", "Move an event to another time.", event_id=S, date_=DATE, time_=S),
    ],
    "agenda": [
        tool(
            "schedule_meeting",
            "Put a meeting in the calendar.",
            title=S,
            start=MOMENT,
            end=MOMENT,
            attendees_=many({**S, "format": "email"}),
            room_=S,
        ),
        tool("search_events", "Search the calendar.", query=S),
        tool("delete_event", "Delete an event.", id=S),
    ],
    "mail": [
        tool("send_email", "Send an email.", to=S, subject=S, body=S, cc_=many(S)),
        tool("search_inbox", "Search the user's emails.", query=S, limit_=INT),
        tool("archive_email", "Archive a message.", message_id=text("e.g. M-100")),
        tool("post_message", "Post to a Slack channel.", channel=S, text=S),
    ],
    "files": [
        tool("list_files", "List the files in a folder.", directory=S),
        tool("read_file", "Return a file's contents.", path=S),
        tool("write_file", "Write text to a file.", path=S, content=S),
        tool("move_file", "Move or rename a file.", source=S, destination=S),
        tool("delete_file", "Delete a file.", path=S),
    ],
    "tracker": [
        tool("get_issue", "Fetch an issue.", issue_number=INT),
        tool("list_issues", "List issues.", status_=STATUS, assignee_=S),
        tool("create_issue", "File a new issue.", title=S, priority_=PRIORITY, assignee_=S),
        tool(
            "update_issue", "Edit an issue.", issue_number=INT, status_=STATUS, priority_=PRIORITY
        ),
        tool("add_comment", "Comment on an issue.", issue_number=INT, comment=S),
    ],
    "house": [
        tool("turn_on_light", "Turn a light on.", room=S, brightness_={**INT, "maximum": 100}),
        tool("turn_off_light", "Turn a light off.", room=S),
        tool("set_temperature", "Set a room's temperature.", degrees=N, room_=S),
        tool("get_temperature", "A room's temperature.", room=S),
        tool("set_alarm", "Set an alarm.", time=S, label_=S),
        tool("add_to_shopping_list", "Add an item to the shopping list.", item=S, quantity_=INT),
        tool("water_plants", "Water the plants in a zone.", zone=S, minutes_=INT),
    ],
}
EVENTS = [
    {"id": "e1", "title": "Standup", "start": "09:00"},
    {"id": "e2", "title": "Lunch with Ann", "start": "12:30"},
    {"id": "e3", "title": "Dentist", "start": "15:00"},
]
RESULTS = {"list_events": {"events": EVENTS}, "search_events": EVENTS}


def run(call):
    if call.name not in SHOP_TOOLS:
        return RESULTS.get(call.name, {"status": "ok"})
    try:
        return SHOP_TOOLS[call.name].run(shop.orders_after([]), **call.args)[0]
    except shop.ShopError as error:
        return f"Error: {error}"
