const FENCE = '```'

const TRIP = `{
  "type": "object",
  "properties": {
    "city": { "type": "string" },
    "max_days": { "type": "integer" },
    "unit": { "enum": ["celsius", "fahrenheit"] },
    "alerts": { "type": "boolean" },
    "note": { "type": "string" }
  },
  "required": ["city", "max_days"],
  "additionalProperties": false
}`

export const RECOVERY_EXAMPLES = {
  'A chatty reply': {
    text: `Sure! Here is the request:

${FENCE}json
{
  city: 'Oslo',
  "maxDays": "3", // a long weekend
  "unit": "Celsius",
  "alerts": True
  "note": "Bring the "good" coat",
}
${FENCE}`,
    schema: TRIP,
  },
  'After reasoning': {
    text: `<think>Perhaps {"city": "Bergen", "max_days": 1}? No, they said Turku.</think>
{"result": {"city": "Turku", "max_days": 2, "unit": null}}`,
    schema: TRIP,
  },
  'Exact numbers': {
    text: "{'order': 9007199254740993, 'total': 19.90, 'paid': False, 'coupon': None}",
  },
  'Cut off': {
    text: '{"steps": ["git status", "git stash", "rm -rf ./build/cac',
  },
  'Two readings': {
    text: String.raw`{"formula": "\beta + 1"}`,
  },
  'No safe answer': {
    text: '{"country": "Austria", "days": "a few"}',
    schema: `{
  "properties": {
    "country": { "enum": ["Australia", "Canada"] },
    "days": { "type": "integer" }
  }
}`,
  },
}

const tools = `[
  {
    "name": "get_forecast",
    "effects": "read_only",
    "input_schema": {
      "properties": {
        "city": { "type": "string" },
        "days": { "type": "integer" }
      },
      "required": ["city"]
    }
  },
  {
    "name": "delete_file",
    "input_schema": {
      "properties": { "path": { "type": "string" } },
      "required": ["path"]
    }
  }
]`

export const CALL_EXAMPLES = {
  'Damaged markup': {
    text: `<think>They want to know about the weekend.</think>
Let me look that up for you.
<tool_call>
{name: 'getForecast', arguments: {city: 'Turku', days: '2',}}
</tool_call>`,
    tools,
  },
  DeepSeek: {
    text: `I will check the weather first.
<｜DSML｜tool_calls>
<｜DSML｜invoke name="get_forecast">
<｜DSML｜parameter name="city" string="true">Oslo</｜DSML｜parameter>
<｜DSML｜parameter name="days" string="false">3</｜DSML｜parameter>
</｜DSML｜invoke>
</｜DSML｜tool_calls>`,
    tools,
  },
  Python: {
    text: "[get_forecast(city='Oslo', days=3), get_forecast(city='Bergen')]",
    tools,
  },
  'Cut off': {
    text: `<tool_call>{"name": "get_forecast", "arguments": {"city": "Oslo"}}</tool_call>
<tool_call>{"name": "delete_file", "arguments": {"path": "/home/ada/`,
    tools,
  },
  'Two misspellings': {
    text: `<tool_call>{"name": "get_forcast", "arguments": {"city": "Oslo"}}</tool_call>
<tool_call>{"name": "delete_fiel", "arguments": {"path": "notes.txt"}}</tool_call>`,
    tools,
  },
  'Only an example': {
    text: `To remove a file I would write:

${FENCE}
<tool_call>{"name": "delete_file", "arguments": {"path": "notes.txt"}}</tool_call>
${FENCE}

Shall I go ahead?`,
    tools,
  },
}
