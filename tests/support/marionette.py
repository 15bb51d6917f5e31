"""Lets Selenium drive Firefox through Firefox's own protocol, since Debian has no geckodriver."""

import json

from selenium.common.exceptions import WebDriverException

COMMANDS = {
    "actions": "PerformActions",
    "clickElement": "ElementClick",
    "get": "Navigate",
    "printPage": "Print",
    "quit": "DeleteSession",
    "screenshot": "TakeScreenshot",
    "sendKeysToElement": "ElementSendKeys",
    "w3cExecuteScript": "ExecuteScript",
    "w3cExecuteScriptAsync": "ExecuteAsyncScript",
}


class Marionette:
    """A `command_executor` for `webdriver.Remote`. Messages are JSON, each after its length."""

    def __init__(self, connection):
        connection.settimeout(120)
        self.stream = connection.makefile("rwb")
        self.receive()  # the greeting

    def receive(self):
        length = b"".join(iter(lambda: self.stream.read(1) or b":", b":"))
        return json.loads(self.stream.read(int(length)))

    def execute(self, command, parameters):
        name = COMMANDS.get(command, command[0].upper() + command[1:])
        parameters = {} if name == "NewSession" else parameters
        message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        if error:
            raise WebDriverException(f"{error['error']}: {error['message']}")
        return result if isinstance(result, dict) and "value" in result else {"value": result}

    def close(self):
        self.stream.close()
