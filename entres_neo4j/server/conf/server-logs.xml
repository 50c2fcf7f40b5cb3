<?xml version="1.0" encoding="UTF-8"?>
<!-- Warnings and errors only, in files of bounded size. Queries and their parameters are not logged. -->
<Configuration status="ERROR">
    <Appenders>
        <RollingRandomAccessFile name="DebugLog" fileName="${config:server.directories.logs}/debug.log"
                                 filePattern="$${config:server.directories.logs}/debug.log.%02i">
            <PatternLayout pattern="%d{yyyy-MM-dd HH:mm:ss.SSSZ}{GMT+0} %-5p [%c{1.}] %m%n"/>
            <SizeBasedTriggeringPolicy size="5 MB"/>
            <DefaultRolloverStrategy max="1"/>
        </RollingRandomAccessFile>
    </Appenders>
    <Loggers>
        <Root level="WARN">
            <AppenderRef ref="DebugLog"/>
        </Root>
    </Loggers>
</Configuration>
