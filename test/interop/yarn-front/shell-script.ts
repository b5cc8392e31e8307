const lines = (text: string) => text.trim().split('\n');

/** $APP runs, and $OVER has been killed. */
export const READING = lines(`
application -list
app -list -appStates ALL
application -list -appStates killed,Accepted -appTypes nap,other
application -list -appTags nightly,b,a
application -list -appStates sleepy
application -status $APP
application -status $OVER
application -status application_1_1
application -status
application -list -sideways
application -kill $OVER application_1_1
application -kill application_1_1
application -kill $APP -queue batch
application -movetoqueue $OVER -queue batch
application -movetoqueue $APP
application -appId $APP -changeQueue nowhere
application -appId $APP -updatePriority high
application -appId $OVER -updatePriority 7
application -help
application
applicationattempt -list $APP
applicationattempt -list application_1_1
applicationattempt -status $ATTEMPT
applicationattempt -status $ATTEMPT9
applicationattempt -status appattempt_1_1_1
container -list $ATTEMPT
container -status $CONTAINER
container -status $CONTAINER9
container -status container_1_1_1_1
container -signal $CONTAINER9
container -signal $CONTAINER WAVE
node -list
node -list -all -showDetails
node -list -states lost,RUNNING
node -list -states sleepy
node -status $NODE
node -status elsewhere:1
node -status elsewhere
queue -status default
queue -status root.batch
queue -status root
queue -status nowhere
queue -list root
queue -list all
queue -list batch
queue`);

export const CHANGING = lines(`
application -appId $APP -changeQueue batch
application -movetoqueue $APP -queue default
application -appId $APP -updatePriority 3
application -appId $APP -updatePriority 99
application -appId $APP -updateLifetime 900
container -signal $CONTAINER
applicationattempt -fail $ATTEMPT
application -kill $APP`);
