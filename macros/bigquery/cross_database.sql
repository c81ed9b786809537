{% macro bigquery__current_timestamp() %}current_timestamp(){% endmacro %}
{% macro bigquery__current_timestamp_backcompat() %}current_timestamp{% endmacro %}
{% macro bigquery__date(year, month, day) %}date({{ year }}, {{ month }}, {{ day }}){% endmacro %}
{% macro bigquery__date_trunc(datepart, date) %}timestamp_trunc(cast({{ date }} as timestamp), {{ datepart }}){% endmacro %}

{% macro bigquery__dateadd(datepart, interval, from_date_or_timestamp) -%}
datetime_add(cast({{ from_date_or_timestamp }} as datetime), interval {{ interval }} {{ datepart }})
{%- endmacro %}

{% macro bigquery__datediff(first_date, second_date, datepart) -%}
datetime_diff(cast({{ second_date }} as datetime), cast({{ first_date }} as datetime), {{ datepart }})
{%- endmacro %}

{% macro bigquery__type_numeric() %}numeric{% endmacro %}
{% macro bigquery__hash(field) %}to_hex({{ dbt.default__hash(field) }}){% endmacro %}
{% macro bigquery__position(substring_text, string_text) %}strpos({{ string_text }}, {{ substring_text }}){% endmacro %}
{% macro bigquery__string_literal(value) %}'''{{ value }}'''{% endmacro %}
{% macro bigquery__escape_single_quotes(expression) %}{{ drip_backslashed_quotes(expression) }}{% endmacro %}

{% macro bigquery__split_part(string_text, delimiter_text, part_number) -%}
  {%- set parts = 'split(%s, %s)' % (string_text, delimiter_text) -%}
{{ parts }}[safe_offset({{ 'array_length(%s) + %s' % (parts, part_number) if part_number < 0 else part_number - 1 }})]
{%- endmacro %}

{# A unit test's fixture gives a struct or a geography as the text of an expression, and an array as a list. #}
{% macro bigquery__safe_cast(field, type) -%}
  {%- set item = bigquery_item_type(type) -%}
  {%- if item and field is not string and field is iterable -%}
    cast([
    {%- for each in field %}{{ drip_fixture_cell(each, item) }}{{ ', ' if not loop.last }}{% endfor -%}
    ] as {{ bigquery_unsized(type) }})
  {%- elif type | upper == 'JSON' and field is string and field.startswith("'") -%}
    parse_json({{ field }})
  {%- elif type | upper == 'JSON' and field is mapping -%}
    parse_json({{ adapter.literal(tojson(field)) }})
  {%- elif type.upper().startswith(('STRUCT', 'GEOGRAPHY', 'ARRAY')) and field is string and field.startswith("'") -%}
    safe_cast({{ modules.re.sub("\\\\(['\\\\])", '\\1', field[1:-1]).replace('\\n', ' ') }} as {{ bigquery_unsized(type) }})
  {%- else -%}
    safe_cast({{ field }} as {{ bigquery_unsized(type) }})
  {%- endif -%}
{%- endmacro %}

{% macro bigquery__bool_or(expression) %}logical_or({{ expression }}){% endmacro %}
{% macro bigquery__except() %}{{ return(' except distinct ') }}{% endmacro %}
{% macro bigquery__intersect() %}{{ return(' intersect distinct ') }}{% endmacro %}

{% macro bigquery__listagg(measure, delimiter_text, order_by_clause, limit_num) -%}
string_agg({{ measure }}, {{ delimiter_text }}{{ ' ' ~ order_by_clause if order_by_clause }}{{ ' limit %s' % limit_num if limit_num }})
{%- endmacro %}

{% macro bigquery__array_construct(inputs, data_type) %}{{ 'array<%s>' % data_type if not inputs }}[{{ inputs | join(', ') }}]{% endmacro %}
{% macro bigquery__array_append(array, new_element) %}array_concat({{ array }}, [{{ new_element }}]){% endmacro %}
{% macro bigquery__array_concat(array_1, array_2) %}array_concat({{ array_1 }}, {{ array_2 }}){% endmacro %}
