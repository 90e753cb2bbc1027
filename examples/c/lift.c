/* A lift, as an engine in C that speaks tickproof's protocol (docs/protocol.md).
 *
 * Requests are compact and always begin with "op", so a few string searches stand in for a JSON
 * library. An engine with text in its inputs should use a real one.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifndef DOOR_TICKS
#define DOOR_TICKS 20
#endif
#define TRAVEL_TICKS 10

struct lift {
    long floors;
    long floor;
    long calls;  /* a bit for each floor that is waiting */
    long door;   /* ticks until the door closes */
    long travel; /* ticks spent between two floors */
};

/* Prints an event up to its subject. The caller prints the rest. */
static void event(long tick, const char *kind, const char *subject) {
    printf("{\"tick\":%ld,\"kind\":\"%s\",\"subject\":\"%s\"", tick, kind, subject);
}

static void step(struct lift *lift, long tick) {
    if (lift->door > 0) {
        if (--lift->door == 0) {
            event(tick, "fire", "close_door");
            puts(",\"because\":[[\"fire\",\"open_door\"]]}");
        }
    } else if (lift->calls >> lift->floor & 1) {
        lift->calls &= ~(1L << lift->floor);
        lift->door = DOOR_TICKS;
        event(tick, "fire", "open_door");
        puts(",\"because\":[[\"input\",\"call\"]]}");
    } else if (lift->calls != 0 && ++lift->travel == TRAVEL_TICKS) {
        lift->travel = 0;
        lift->floor += lift->calls >> lift->floor ? 1 : -1;
        event(tick, "set", "floor");
        printf(",\"values\":{\"value\":%ld}}\n", lift->floor);
    }
}

static int is(const char *request, const char *op) {
    const char *name = request + strlen("{\"op\":\"");
    return strncmp(name, op, strlen(op)) == 0 && name[strlen(op)] == '"';
}

/* The number under a key of the request. Settings are strings, so a quote is skipped. */
static long number(const char *request, const char *key, long missing) {
    char pattern[32];
    snprintf(pattern, sizeof pattern, "\"%s\":", key);
    const char *found = strstr(request, pattern);
    if (found == NULL) return missing;
    const char *digits = found + strlen(pattern);
    char *end;
    long value = strtol(digits + (*digits == '"'), &end, 10);
    return end > digits && end[-1] != '"' ? value : -1;
}

/* Does a request, and gives what is wrong with it or NULL. */
static const char *serve(struct lift *lift, const char *request) {
    if (is(request, "hello")) {
        puts("{\"ok\":{\"protocol\":1,\"engine\":\"lift\",\"rate\":10,"
             "\"inputs\":{\"call\":[\"floor\"]},\"settings\":[\"floors\"],"
             "\"can\":[\"state\",\"snapshots\",\"saves\",\"candidates\"]}}");
    } else if (is(request, "start")) {
        lift->floors = number(request, "floors", 5);
        if (lift->floors < 2 || lift->floors > 30) return "`floors` must be from 2 to 30";
        puts("{\"ok\":{\"triggers\":[{\"subject\":\"open_door\"},{\"subject\":\"close_door\"}]}}");
    } else if (is(request, "input")) {
        long floor = number(request, "floor", -1);
        if (floor < 0 || floor >= lift->floors) return "there is no such floor";
        lift->calls |= 1L << floor;
        puts("{\"ok\":true}");
    } else if (is(request, "step")) {
        long tick = number(request, "tick", 0);
        for (long end = tick + number(request, "ticks", 0); tick < end; tick++) step(lift, tick);
        puts("{\"ok\":true}");
    } else if (is(request, "state") || is(request, "snapshot") || is(request, "save")) {
        printf("{\"ok\":{\"floor\":%ld,\"calls\":%ld,\"door\":%ld,\"travel\":%ld}}\n", lift->floor,
               lift->calls, lift->door, lift->travel);
    } else if (is(request, "restore") || is(request, "load")) {
        lift->floor = number(request, "floor", 0);
        lift->calls = number(request, "calls", 0);
        lift->door = number(request, "door", 0);
        lift->travel = number(request, "travel", 0);
        puts("{\"ok\":true}");
    } else if (is(request, "candidates")) {
        printf("{\"ok\":[\"call(floor: 0)\",\"call(floor: %ld)\"]}\n", lift->floors - 1);
    } else if (is(request, "flush")) {
        fflush(stdout);
    } else {
        return "unknown request";
    }
    return NULL;
}

int main(void) {
    static char request[1 << 16];
    struct lift lift = {0};
    while (fgets(request, sizeof request, stdin) != NULL) {
        const char *error = serve(&lift, request);
        if (error != NULL) printf("{\"error\":\"%s\"}\n", error);
    }
    return 0;
}
