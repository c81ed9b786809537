/* The ways that a Thrift call reaches a HiveServer2-style server: over HTTP, or over a socket with or without SASL. */
#pragma once
#include "engine/oauth.h"
#include "engine/server.h"
#include "engine/spark/thrift.h"

typedef enum Framing { FRAMING_HTTP, FRAMING_SASL, FRAMING_NONE } Framing;

typedef struct Channel {
    Link *link;
    Framing framing;
    bool is_open;      /* the socket; the server ends its sessions when that closes */
    bool sent;         /* the latest call may have reached the server */
    AccessToken token; /* of a Databricks service principal */
} Channel;

typedef struct ThriftCall {
    const char *method;
    Buf message;
    bool repeatable;
} ThriftCall;

/* Write the argument's fields to `message`, then send it. */
ThriftCall channel_begin(Arena *arena, const char *method, bool repeatable);
/* Connects if need be. The result lives in the call's arena. A failure closes the socket. */
MUST_USE bool channel_call(Channel *channel, ThriftCall *call, Thrift *out, Error *err);
