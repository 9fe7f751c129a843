"""The first calls that the mock makes for prompts and tools of many sorts."""

import pytest

from courseapp.engine.wire.transcript import Tool
from tests.engine.mock.toolbox import (
    FLAG,
    INT,
    SHOP,
    N,
    S,
    ask,
    called,
    many,
    obj,
    one_of,
    send,
    text,
    tool,
)

DATE = {"type": "string", "format": "date"}
WEATHER = tool("get_weather", "Current weather.", city=S, unit_=one_of("celsius", "fahrenheit"))
TIME = tool("get_time", "The local time in a city.", city=S)
TIDE = tool("get_tide", "Tide times for a harbour.", harbour=S)
FORECAST = tool("forecast", "Weather for the coming days.", location=S, days=INT)
CALCULATOR = tool("calculator", "Evaluates arithmetic.", expression=S)
SUMS = [tool(name, f"{name} two numbers", a=N, b=N) for name in ("add", "multiply", "divide")]
CONVERT = tool("convert_currency", "Converts money.", amount=N, from_currency=S, to_currency=S)
FLIGHTS = tool("search_flights", "Finds flights.", origin=S, destination=S, date=DATE)
TABLE = tool("book_table", "Reserves a table.", restaurant=S, party_size=INT, time=S, date_=DATE)
HOTEL = tool("bookHotel", "Books a room.", city=S, checkIn=DATE, checkOut=DATE, guests=INT)
EMAIL = tool("send_email", "Sends an email.", to=text("Email address"), subject=S, body=S)
SEARCH = tool("web_search", "Searches the web.", query=S, limit_=INT)
QUOTE = tool("get_stock_price", "Latest share price.", symbol=text("Ticker, e.g. AAPL"))
TRANSLATE = tool("translate", "Translates text.", text=S, target_language=S)
FILES = [
    tool("read_file", "Reads a file.", path=S),
    tool("delete_file", "Deletes a file.", path=S),
    tool("list_directory", "Lists a directory.", path=S),
]
EVENT = tool(
    "create_event",
    "Adds to the calendar.",
    title=S,
    start={"type": "string", "format": "date-time"},
    attendees_=many({"type": "string", "format": "email"}),
)
TICKET = tool("create_ticket", "Opens a ticket.", title=S, priority=one_of("low", "high", "urgent"))
LIGHTS = tool("set_lights", "Switches lights.", room=one_of("kitchen", "living_room"), on=FLAG)
FOOD = tool("place_order", "Orders food.", items=many(obj(name=S, quantity=INT)))
POST = tool("create_label", "Prints a shipping label.", name=S, address=obj(city=S, postcode=S))
COMPARE = tool("compare_products", "Compares products.", skus=many(S))
FETCH = tool("fetch_page", "Downloads a web page.", url=S)
USER = tool("get_user", "A user's profile.", user_id=INT, include_history_=FLAG)
TIMER = tool("set_timer", "Starts a timer.", minutes={"type": "integer", "maximum": 60})
REMIND = tool("create_reminder", "Sets a reminder.", text=S)
PERSON = Tool(
    name="register_person",
    schema={
        "$defs": {"Contact": obj(email=S)},
        **obj(name=S, age=INT, contact={"$ref": "#/$defs/Contact"}),
    },
)
STRICT = tool("get_weather", "Weather.", city=S, days={"type": ["integer", "null"]})
DIARY = tool("get_diary", "A day's appointments.", date=S)
READ = tool("read_file", "Reads a file.", path=S)
NOW = Tool(name="current_time", description="The time now.")
FLIGHT = tool("get_flight_status", "Status of a flight.", flight_number=S)
PARCEL = tool("track_parcel", "Where a parcel is.", parcel_id=text("Such as TRK-10001"))
FACTS = [
    tool("get_population", "Population of a country.", country=S),
    tool("get_capital", "Capital city of a country.", country=S),
    tool("get_age", "A person's age.", name=S),
    tool("get_elevation", "Elevation of a mountain.", mountain=S),
    tool("get_author", "Author of a book.", book=S),
    tool("get_movie", "A movie's details.", title=S),
    tool("get_opening_hours", "When a shop is open.", shop=S),
    tool("get_trains", "Trains between two stations.", origin=S, destination=S),
    tool("lookup_postcode", "The address at a postcode.", postcode=S),
    *(FLIGHT, WEATHER, TIME, CONVERT),
]
BARE_STOCK = [tool("get_stock", "", sku=S)]
MANY = [WEATHER, TIME, CALCULATOR, EMAIL, SEARCH, QUOTE, CONVERT, FLIGHTS, *FILES]


def weather(*cities):
    return [("get_weather", {"city": city}) for city in cities]


def stock(*skus):
    return [("get_stock", {"sku": sku}) for sku in skus]


def one(tool, /, **args):
    return [(tool if isinstance(tool, str) else tool.name, args)]


# fmt: off
CASES = [
    ([TIDE], "When is high tide in Falmouth?", one(TIDE, harbour="Falmouth")),
    ([TIDE], "when is high tide in falmouth", one(TIDE, harbour="Falmouth")),
    ([TIDE], "High tide at St Ives and Falmouth?",
     one(TIDE, harbour="St Ives") + one(TIDE, harbour="Falmouth")),
    (MANY, "What's the weather like in Paris?", weather("Paris")),
    (MANY, "weather in new york", weather("New York")),
    (MANY, "Paris weather", weather("Paris")),
    (MANY, "Will it rain in São Paulo tomorrow?", weather("São Paulo")),
    (MANY, "Do I need an umbrella in Zürich?", weather("Zürich")),
    (MANY, "Compare the weather in Oslo, Rome and Cape Town.",
     weather("Oslo", "Rome", "Cape Town")),
    (MANY, "Weather in Oslo and in Rome?", weather("Oslo", "Rome")),
    (MANY, "What is the weather in San Francisco, CA?", weather("San Francisco, CA")),
    (MANY, "How hot is Cairo in Fahrenheit?", one(WEATHER, city="Cairo", unit="fahrenheit")),
    (MANY, "What's the weather in Oslo and what time is it in Lima?",
     weather("Oslo") + one(TIME, city="Lima")),
    (MANY, "Give me the weather and the time in Tokyo", weather("Tokyo") + one(TIME, city="Tokyo")),
    ([FORECAST], "3-day forecast for Leeds", one(FORECAST, location="Leeds", days=3)),
    ([FORECAST], "Forecast for Leeds for the next five days",
     one(FORECAST, location="Leeds", days=5)),
    ([STRICT], "Weather in Hull?", one(STRICT, city="Hull", days=None)),
    (MANY, "What is 17 * (3 + 4)?", one(CALCULATOR, expression="17 * (3 + 4)")),
    (MANY, "what's 12 times 12", one(CALCULATOR, expression="12 * 12")),
    (MANY, "Calculate 15% of 80", one(CALCULATOR, expression="15/ 100 * 80")),
    (SUMS, "Add 2 and 3", one("add", a=2, b=3)),
    (SUMS, "What is 6 times 7?", one("multiply", a=6, b=7)),
    (SUMS, "What is 3 * 12? Also, what is 11 + 49?",
     one("multiply", a=3, b=12) + one("add", a=11, b=49)),
    (SUMS, "Divide -7.5 by 2", one("divide", a=-7.5, b=2)),
    (MANY, "Convert 1,250.50 USD to EUR",
     one(CONVERT, amount=1250.5, from_currency="USD", to_currency="EUR")),
    (MANY, "Convert 10 USD to EUR and 20 GBP to JPY",
     one(CONVERT, amount=10, from_currency="USD", to_currency="EUR")
     + one(CONVERT, amount=20, from_currency="GBP", to_currency="JPY")),
    (MANY, "Find flights to Lisbon from Dublin on 3 March 2027",
     one(FLIGHTS, origin="Dublin", destination="Lisbon", date="2027-03-03")),
    (MANY, "I want to fly from LHR to JFK tomorrow",
     one(FLIGHTS, origin="LHR", destination="JFK", date="2027-01-05")),
    ([TABLE], "Book a table for four at Chez Marie at 7:30pm on Friday",
     one(TABLE, restaurant="Chez Marie", party_size=4, time="19:30", date="2027-01-08")),
    ([HOTEL], "Book a hotel in Rome from 2027-05-01 to 2027-05-04 for 2 guests",
     one(HOTEL, city="Rome", checkIn="2027-05-01", checkOut="2027-05-04", guests=2)),
    (MANY, 'Email ann@example.com with subject "Lunch" saying the weather is fine',
     one(EMAIL, to="ann@example.com", subject="Lunch", body="the weather is fine")),
    (MANY, "Search the web for the history of the bicycle",
     one(SEARCH, query="history of the bicycle")),
    (MANY, 'Search for "tool use" and give me the top 3', one(SEARCH, query="tool use", limit=3)),
    (MANY, "Who wrote Middlemarch?", one(SEARCH, query="wrote Middlemarch")),
    (MANY, "What are AAPL and MSFT trading at?",
     one(QUOTE, symbol="AAPL") + one(QUOTE, symbol="MSFT")),
    (MANY, "price of nvda", one(QUOTE, symbol="NVDA")),
    ([TRANSLATE], "Translate 'good morning, friend' into Welsh",
     one(TRANSLATE, text="good morning, friend", target_language="Welsh")),
    (MANY, "Read src/app.py", one("read_file", path="src/app.py")),
    (MANY, "What's in the file notes.txt?", one("read_file", path="notes.txt")),
    (MANY, "Delete the file /tmp/old.log.", one("delete_file", path="/tmp/old.log")),
    (MANY, "List the directory /var/log", one("list_directory", path="/var/log")),
    ([EVENT], 'Schedule "Design review" on March 3 at 2pm with a@example.com and b@example.com',
     one(EVENT, title="Design review", start="2027-03-03T14:00:00Z",
         attendees=["a@example.com", "b@example.com"])),
    ([TICKET], "Open an urgent ticket: the printer is on fire",
     one(TICKET, title="the printer is on fire", priority="urgent")),
    ([LIGHTS], "Turn off the living room lights", one(LIGHTS, room="living_room", on=False)),
    ([FOOD], "Order 2 pizzas and 3 colas",
     one(FOOD, items=[{"name": "pizzas", "quantity": 2}, {"name": "colas", "quantity": 3}])),
    ([POST], "Create a label for Ada Lovelace in Bath, postcode BA1",
     one(POST, name="Ada Lovelace", address={"city": "Bath", "postcode": "BA1"})),
    ([COMPARE], "Compare A7, B2 and C9", one(COMPARE, skus=["A7", "B2", "C9"])),
    ([FETCH], "Summarise https://example.com/a?b=1.", one(FETCH, url="https://example.com/a?b=1")),
    ([USER], "Show user 42 with their history", one(USER, user_id=42, include_history=True)),
    ([USER], "Show user #42 without history", one(USER, user_id=42, include_history=False)),
    ([TIMER], "Set a timer for ten minutes", one(TIMER, minutes=10)),
    ([REMIND], "Remind me to water the plants", one(REMIND, text="water the plants")),
    ([PERSON], "Register Grace Hopper, age 85, grace@example.com",
     one(PERSON, name="Grace Hopper", age=85, contact={"email": "grace@example.com"})),
    ([NOW], "What time is it?", one(NOW)),
    (SHOP, "Is A7 in stock?", stock("A7")),
    (SHOP, "stock A7 B2 C9", stock("A7", "B2", "C9")),
    (BARE_STOCK, "Do you have any kettles?", stock("kettles")),
    (SHOP, "Can I buy A7?", stock("A7")),
    (SHOP, "is a7 available", stock("A7")),
    (SHOP, "Do you have any B2?", stock("B2")),
    (SHOP, "How many A7, B2 and C9 are left?", stock("A7", "B2", "C9")),
    (SHOP, "Has order 1042 been refunded?", one("get_order", order_id="1042")),
    (SHOP, "Don't cancel order 1044, just check it", one("get_order", order_id="1044")),
    (SHOP, "Track TRK-88213", one("track_shipment", tracking_number="TRK-88213")),
    (SHOP, "Where is 1042?", one("get_order", order_id="1042")),
    (SHOP, "Refund £18.50 on order #1043", one("refund_order", order_id="1043", amount=18.5)),
    (SHOP, "Refund order 1043, the mug arrived broken", one("refund_order", order_id="1043")),
    (SHOP, "I want my money back for order 1043", one("refund_order", order_id="1043")),
    (SHOP, "Refund orders 1042 and 1043",
     one("refund_order", order_id="1042") + one("refund_order", order_id="1043")),
    (SHOP, "Give me 500 back on order 1042", one("refund_order", order_id="1042", amount=500)),
    (SHOP, "I'd like my £20 back for order 1042", one("refund_order", order_id="1042", amount=20)),
    (SHOP, "Get back to me on order 1042", one("get_order", order_id="1042")),
    (SHOP, "Refund half of £41 on order 1042", one("refund_order", order_id="1042", amount=20.5)),
    (SHOP, "Refund 10 on order 1042 and 20 on order 1043",
     one("refund_order", order_id="1042", amount=10)
     + one("refund_order", order_id="1043", amount=20)),
    ([TIDE], "High tide in St. Ives and Rio de Janeiro?",
     one(TIDE, harbour="St. Ives") + one(TIDE, harbour="Rio de Janeiro")),
    ([TIDE], "High tide at King's Lynn, O'Connell and Côte d'Azur?",
     [*(one(TIDE, harbour=name)[0] for name in ("King's Lynn", "O'Connell", "Côte d'Azur"))]),
    ([TIDE], "When's Falmouth's high tide?", one(TIDE, harbour="Falmouth")),
    ([TIDE], "WHEN IS HIGH TIDE IN HULL?", one(TIDE, harbour="HULL")),
    ([READ], "Read app.min.js", one(READ, path="app.min.js")),
    ([READ, tool("dns", "Resolves a name.", hostname=S)], "Resolve www.example.co.uk",
     one("dns", hostname="www.example.co.uk")),
    ([READ], "Read the .env file", one(READ, path=".env")),
    ([DIARY], "Show the diary for 03/14/2027", one(DIARY, date="2027-03-14")),
    ([DIARY], "Show the diary for 03/04/2027", one(DIARY, date="2027-04-03")),
    (SHOP, "Cancel order 1044 and refund order 1043",
     one("cancel_order", order_id="1044") + one("refund_order", order_id="1043")),
    (FACTS, "How many people live in Peru?", one("get_population", country="Peru")),
    (FACTS, "How many inhabitants does Chile have?", one("get_population", country="Chile")),
    (FACTS, "How old is Ada Lovelace?", one("get_age", name="Ada Lovelace")),
    (FACTS, "How tall is Everest?", one("get_elevation", mountain="Everest")),
    (FACTS, "Who wrote Middlemarch?", one("get_author", book="Middlemarch")),
    (FACTS, "Who directed Alien?", one("get_movie", title="Alien")),
    (FACTS, "Tell me about the film Alien", one("get_movie", title="Alien")),
    (FACTS, "When does Tesco close?", one("get_opening_hours", shop="Tesco")),
    (FACTS, "Is BA 117 on time?", one(FLIGHT, flight_number="BA117")),
    (FACTS, "Status of flights BA 117 and LH 400",
     one(FLIGHT, flight_number="BA117") + one(FLIGHT, flight_number="LH400")),
    (FACTS, "Look up postcode SW1A 1AA", one("lookup_postcode", postcode="SW1A 1AA")),
    (FACTS, "How much is 10 dollars in euros?",
     one(CONVERT, amount=10, from_currency="USD", to_currency="EUR")),
    (FACTS, "I love trains. When is the next from Leeds to York?",
     one("get_trains", origin="Leeds", destination="York")),
    ([PARCEL], "Track TRK 88213", one(PARCEL, parcel_id="TRK-88213")),
    (SHOP, "Show order PO 1043", one("get_order", order_id="1043")),
    (SHOP, "Refund GBP 20 on order 1042", one("refund_order", order_id="1042", amount=20)),
    (SHOP, "I want to return order 1043", one("refund_order", order_id="1043")),
    (SHOP, "I hate it so cancel order 1044", one("cancel_order", order_id="1044")),
    (BARE_STOCK, "How many kettles do you have?", stock("kettles")),
    (BARE_STOCK, "Do you sell mugs?", stock("mugs")),
    (SHOP, "Check order 1044, then cancel it", one("get_order", order_id="1044")),
]
# fmt: on


@pytest.mark.parametrize(("tools", "prompt", "calls"), CASES, ids=[case[1] for case in CASES])
def test_it_picks_the_tool_and_takes_values_from_the_prompt(tools, prompt, calls):
    assert called(send(ask(prompt, tools))) == calls


@pytest.mark.parametrize(
    ("tools", "prompt", "words"),
    [
        (MANY, "Hello!", "Hello!"),
        (MANY, "Thanks, that was great", "welcome"),
        (MANY, "How are you?", "Very well"),
        (MANY, "Tell me a joke", "None of my tools"),
        (SHOP, "What can you do?", "get_stock"),
        (SHOP, "What is the capital of France?", "None of my tools"),
        ([TIDE], "Write a haiku about autumn", "None of my tools"),
        ([WEATHER], "Who is the current president?", "None of my tools"),
        (SHOP, "Please refund my order", "I need the order id"),
        (SHOP, "Where is my order?", "or the order id, such as 1042"),
        (SHOP, "What products do you have?", "I need the sku, such as A7"),
        (SHOP, "What tools do you have?", "I'm a mock model"),
        (SHOP, "In order to help me, say hi", "None of my tools"),
        (FACTS, "weather", "I need the city"),
        (SHOP, "Do you sell mugs?", "I need the sku"),
        (SHOP, "ok great", "Noted"),
        (FACTS, "I love trains", "Noted"),
        (FACTS, "The weather is lovely today", "Noted"),
        (FACTS, "Have a good flight!", "Noted"),
        (FACTS, "Thanks for your time", "welcome"),
        (SHOP, "", "None of my tools"),
        ([], "Is A7 in stock?", "no tools"),
    ],
)
def test_a_prompt_that_no_call_can_serve_gets_prose(tools, prompt, words):
    reply = send(ask(prompt, tools))
    assert (reply.stop, called(reply)) == ("end", [])
    assert words in reply.message.text
