"""Running one job on one worker, for `service` and `cluster` alike. Live streams use the same workers.

A *job* is one piece of work with one result: a restyle, a fit or a dataset's pair. A *worker* runs one job at
a time, usually in a process of its own. A *queue* holds the jobs that wait for a worker. Their order is the
caller's business: a server goes by arrival, and a batch by the model that is loaded.
"""
