package match

import "time"

// Game deadlines. Config.TimeScale divides them.
const (
	// joinTimeout is how long a new room waits for its players before it is reclaimed.
	joinTimeout = 20 * time.Second
	// resumeTimeout is how long a player who drops has before forfeiting.
	resumeTimeout = 30 * time.Second
	// practiceTimeout is the same for practice, which waits for its player, but not for ever.
	practiceTimeout = 10 * time.Minute
	// pauseLimit is how long a solo match stays paused before it is played out.
	pauseLimit = 5 * time.Minute
	// countdown lets players find their keys after their room is taken up from the store.
	countdown = 3 * time.Second
	// nap is the longest that a room with deadlines goes without looking at them.
	nap = 100 * time.Millisecond
)

// Real-time bounds.
const (
	// phaseGrid spreads 60 Hz rooms over eight moments of a tick: none waits behind all the others, and
	// the clock wakes at most 480 times a second for them.
	phaseGrid = time.Second / 480
	// catchUpCap is how far a room may fall behind and still play the missed ticks in a burst.
	// Past it, the clock is set anew and clients are told.
	catchUpCap = 250 * time.Millisecond
	// sameFault is how close together every player must drop for it to count as the server's fault.
	sameFault = 2 * time.Second

	// checkpointEvery plus checkpointLinger keeps the rewind after a crash under a second.
	checkpointEvery = 900 * time.Millisecond
	// checkpointLinger gathers checkpoints that nobody waits for into one write.
	checkpointLinger = 50 * time.Millisecond
	// storeGrace is how long a room plays on past a commit that is not stored. Then it holds.
	storeGrace = 500 * time.Millisecond
	// saveRetry is the wait between writes to a store that is failing.
	saveRetry = 200 * time.Millisecond
	// jobGrace is how long the end of a room waits for jobs, whose messages would be lost after it.
	jobGrace = time.Second

	// spectatorInterval gives spectators 20 snapshots a second, and shedInterval 5 under strain.
	spectatorInterval = 50 * time.Millisecond
	shedInterval      = 200 * time.Millisecond
	// With mean lateness over shedLateness, spectators get fewer snapshots and new ones are refused.
	// Over refuseLateness, new rooms are refused too. Either must last two strainWindows.
	shedLateness   = 10 * time.Millisecond
	refuseLateness = 25 * time.Millisecond
	strainWindow   = time.Second

	// Rooms' ticks and inputs may take safeOccupancy of the cores at once. Polling, collecting garbage, the store
	// and the lobby add up to half as much again, so from there to maxOccupancy the load may only grow by
	// trialGrowth over what it was a strainWindow or two ago, and only while ticks are on time.
	safeOccupancy, maxOccupancy = 0.6, 0.8
	trialGrowth                 = 1.05
	// A tick's cost is measured over costWindow, if it has minCostTicks or a quarter of it was busy: a few
	// ticks run from a cold cache, and seem dear. An input is read off the clock, and measures about inputCost of a duel's tick.
	costWindow   = 250 * time.Millisecond
	minCostTicks = 1000
	inputCost    = 0.3
)

// Queue bounds.
const (
	// maxUnstoredTicks is how many ticks may wait in an outbox for the store. Then the room holds.
	maxUnstoredTicks = 120
	// maxHeldParcels bounds a seat's outbox. One that overflows is replaced by a welcome.
	maxHeldParcels = 4 * maxUnstoredTicks
	// maxGalleryParcels bounds what waits for the fan-out. On overflow, spectators skip to the newest.
	maxGalleryParcels = 256
	// maxQueuedJobs bounds the job pool's queue. A job that finds it full is dropped.
	maxQueuedJobs = 1024
	// maxSaveBatch bounds one write to the store. Further rooms go in the next.
	maxSaveBatch = 512
	// maxTicksInTurn is the most that a room plays before the clock serves the others.
	maxTicksInTurn = 64
)
