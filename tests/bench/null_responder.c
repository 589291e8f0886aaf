/* The yardstick of the benchmark: as fast a FastCGI program as libfcgi allows. It keeps its
 * connections, as brevisd does, and answers every request with one fixed redirect.
 *
 *     null-responder SOCKET PROCESSES
 */
#include <err.h>
#include <fcgiapp.h>
#include <fcntl.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

enum { BACKLOG = 4096, EVENTS_MAX = 256 };

/* The same headers as Brevis sends, with a target as long as the benchmark's. */
static const char ANSWER[] =
    "Status: 302 Found\r\n"
    "Location: https://www.example.com/articles/2030/a-title-of-ordinary-length?ref=00000000\r\n"
    "Cache-Control: no-store\r\n"
    "Content-Length: 0\r\n\r\n";

static void take_connection(int poller, int listener)
{
    int connection = accept(listener, NULL, NULL);
    if (connection < 0)
        return; /* another process was quicker */
    FCGX_Request *request = malloc(sizeof *request);
    if (!request)
        err(1, "malloc");
    FCGX_InitRequest(request, -1, 0);
    request->ipcFd = connection;
    request->keepConnection = 1;
    FCGX_Detach(request); /* or closing would wait for the peer */
    struct epoll_event event = {.events = EPOLLIN, .data.ptr = request};
    if (epoll_ctl(poller, EPOLL_CTL_ADD, connection, &event) != 0)
        err(1, "epoll_ctl");
}

/* Returns whether the connection is still open. */
static bool answer(FCGX_Request *request)
{
    if (FCGX_Accept_r(request) < 0)
        return false;
    FCGX_GetChar(request->in); /* an unread end of input would close the connection */
    FCGX_PutStr(ANSWER, sizeof ANSWER - 1, request->out);
    FCGX_Finish_r(request);
    return request->ipcFd >= 0;
}

static _Noreturn void serve(int listener)
{
    int poller = epoll_create1(0);
    struct epoll_event events[EVENTS_MAX] = {{.events = EPOLLIN | EPOLLEXCLUSIVE}};
    if (poller < 0 || epoll_ctl(poller, EPOLL_CTL_ADD, listener, events) != 0)
        err(1, "epoll");
    for (;;) {
        int count = epoll_wait(poller, events, EVENTS_MAX, -1);
        for (int i = 0; i < count; i++) {
            FCGX_Request *request = events[i].data.ptr;
            if (!request)
                take_connection(poller, listener);
            else if (!answer(request))
                free(request);
        }
    }
}

int main(int argc, char **argv)
{
    long processes = argc == 3 ? strtol(argv[2], NULL, 10) : 0;
    if (processes < 1)
        errx(2, "usage: null-responder SOCKET PROCESSES");
    if (FCGX_Init() != 0)
        errx(1, "libfcgi cannot start");
    signal(SIGTERM, SIG_DFL); /* libfcgi took it */

    int listener = FCGX_OpenSocket(argv[1], BACKLOG);
    if (listener < 0 || fcntl(listener, F_SETFL, O_NONBLOCK) != 0)
        err(1, "%s", argv[1]);
    for (long i = 1; i < processes; i++) {
        pid_t child = fork();
        if (child < 0)
            err(1, "fork");
        if (child == 0) {
            prctl(PR_SET_PDEATHSIG, SIGKILL);
            break;
        }
    }
    serve(listener);
}
