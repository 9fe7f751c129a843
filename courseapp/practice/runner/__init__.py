"""What the server gives to code that runs in the page. The code itself never comes here."""
